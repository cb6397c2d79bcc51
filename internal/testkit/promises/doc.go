// Package promises tests that today's perf keeps two promises to the users of every release:
// programs written against it keep working, and what they stored with it still opens.
//
// Each release has a folder in testdata, which never changes afterwards:
//
//	files/             inputs, and what the release's own binary made of them
//	record.sh          the commands that made those
//	*.txtar            scripts that use the files with today's binary; statuses.txtar has the exit statuses
//	commands.txt       commands, flags and the flags' named values
//	json-fields.txt    the fields of each JSON format
//	go-api.txt         what is exported outside internal
//	lab-functions.txt  the functions of labs and course files, with their parameters; "?" marks an optional one
//
// To add a release, check it out, copy the last folder without its outputs, add inputs and functions for what is new,
// and run record.sh. Then write the first three lists:
//
//	go test ./internal/testkit/promises -run TestLists -record NAME
//
// With -tree DIR they describe another checkout.
package promises
