package grade_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perf/internal/lab"
	"perf/internal/sys/limits"
	"perf/internal/tool/grade"
	"perf/internal/tool/grade/gradebook"
)

const wrongDoubler = "double: rts\n"

func (f files) tarred() string {
	var out bytes.Buffer
	compressed := must(gzip.NewWriterLevel(&out, gzip.BestSpeed))
	archive := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		must(0, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(f[name]))}))
		must(archive.Write([]byte(f[name])))
	}
	must(0, archive.Close())
	must(0, compressed.Close())
	return out.String()
}

func (c class) flags() string {
	var all []string
	for _, s := range c.Students {
		all = append(all, fmt.Sprint(s.ID, s.Flags))
	}
	return strings.Join(all, " ")
}

var moodleTeams = files{
	"Team A_11_assignsubmission_file/double.s":     doubler(0),
	"Team B_12_assignsubmission_file/double.s":     wrongDoubler,
	"Default group_assignsubmission_file/double.s": doubler(1),
}

// In these gradebooks, {90} is an empty cell that should be given 90.
const (
	teamWorksheet = "Identifier,Full name,Status,Group,Grade,Maximum Grade\n" +
		"Participant 11,Bo,ok,Team B,{0},100.00\nParticipant 12,Ada,ok,Team A,{100},100.00\n" +
		"Participant 13,Cy,ok,Team A,{100},100.00\nParticipant 14,Di,ok,Default group,{100},100.00\n"
	canvasBook      = "Student,ID,Section,Double (7)\n\"Lovelace, Ada\",101,A,{%s}\n\"Kim, Bo\",102,A,{%s}\n\"Park, Cy\",103,A,{%s}\n"
	brightspaceBook = "OrgDefinedId,Username,Last Name,First Name,Double Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n" +
		"#9001,#ada,Lovelace,Ada,{%s},#\n#9002,#bo,Kim,Bo,{%s},#\n#9003,#bo2,%s,{%s},#\n"
)

func blanked(book string) (before, after string) {
	for i, part := range strings.Split(strings.ReplaceAll(book, "}", "{"), "{") {
		if i%2 == 0 {
			before += part
		}
		after += part
	}
	return before, after
}

func TestEachMarkReachesItsOwner(t *testing.T) {
	folder, right := doubling(t, ""), doubler(0)
	moodle := files{"Ada L_11_assignsubmission_file/double.s": right, "Bo K_12_assignsubmission_file/double.s": wrongDoubler}
	brightspace := func(between, bo string) files {
		return files{
			"index.html": "<p>",
			"5001-777 - Ada Lovelace - May 5, 2027 905 PM" + between + "double.s":  wrongDoubler,
			"5001-777 - Ada Lovelace - May 5, 2027 1135 PM" + between + "double.s": right,
			"5002-777 - " + bo + " - May 6, 2027 1201 AM" + between + "double.s":   wrongDoubler,
		}
	}
	for name, each := range map[string]struct {
		download           files
		book, course, flag string
	}{
		"moodle teams": {download: moodleTeams, book: teamWorksheet},
		"moodle teams in finnish": {download: moodleTeams, book: strings.NewReplacer(
			"Identifier,Full name,Status,Group,Grade,Maximum Grade", "Tunniste,Koko nimi,Tila,Ryhmä,Arvosana,Enimmäisarvosana",
			"Participant ", "Osallistuja").Replace(teamWorksheet)},
		"moodle with a row of totals": {download: moodleTeams, book: teamWorksheet + "Total,,,,,400.00\n"},
		"moodle's old teams": {
			download: files{"Team A-Ada L_12_assignsubmission_file/double.s": right},
			book:     "Identifier,Full name,Group,Grade\nParticipant 12,Ada L,Team A,{100}\n",
		},
		"moodle in french": {download: moodle, book: "Identifiant,Nom complet,Statut,Note,Note maximale\n" +
			"Participant11,Ada L,ok,{\"7,5\"},\"7,50\"\nParticipant12,Bo K,ok,{0},\"7,50\"\n"},
		"moodle in german": {download: moodle, book: "ID,Vollständiger Name,Status,Bewertung,Bestwertung\n" +
			"Teilnehmer/in11,Ada L,ok,{10},\"10,00\"\nTeilnehmer/in12,Bo K,ok,{0},\"10,00\"\n"},
		"another assignment's worksheet": {
			download: moodle, book: "Identifier,Full name,Grade\nParticipant 11,Bo K,\nParticipant 12,Ada L,\n",
			flag: `not posted: the download calls them "Ada L", who is 12 in the gradebook, where 11 is "Bo K"`,
		},
		"usernames like participants": {download: files{"s1.s": right, "s2.s": wrongDoubler}, book: "Username,Grade\ns1,{100}\ns2,{0}\n"},
		"canvas quiz": {
			download: files{"lovelace_ada101_question_555_9001_double.s": right, "kim_bo102_question_555_9002_double.s": wrongDoubler},
			book:     fmt.Sprintf(canvasBook, "100", "0", ""),
		},
		"canvas group, unlisted": {
			download: files{"team1_101_9001_double.s": right}, book: fmt.Sprintf(canvasBook, "100", "", ""),
			flag: `the download calls them "team1", and the gradebook "Lovelace, Ada": if that is a team`,
		},
		"canvas groups, listed": {
			download: files{"team_1_101_9001_double.s": right, "other_102_9002_double.s": wrongDoubler},
			book:     fmt.Sprintf(canvasBook, "100", "0", "100"), course: `teams = {"Team 1": [101, 103], "B": [102]}`,
		},
		"canvas group, one by one": {
			download: files{"lovelaceada_101_9001_double.s": right, "kimbo_102_9001_double.s": right, "parkcy_103_9002_double.s": wrongDoubler},
			book:     fmt.Sprintf(canvasBook, "100", "100", "0"),
		},
		"canvas's split names, and a tar": {
			download: files{"lovelaceada_101_9001_lab.tar-1.gz": files{"lab/double.s": right}.tarred()},
			book:     "LastName,FirstName,ID,Double (7)\nLovelace,Ada,101,{100}\nKim,Bo,102,{EX}\n", course: "excused = [102]",
		},
		"brightspace, folders": {download: brightspace("/", "Bo Kim"), book: fmt.Sprintf(brightspaceBook, "10", "0", "Park,Cy", "")},
		"brightspace, flat":    {download: brightspace(" - ", "bo2 Bo Kim"), book: fmt.Sprintf(brightspaceBook, "10", "", "Kim,Bo", "0")},
		"brightspace, namesakes": {
			download: brightspace("/", "Bo Kim"), book: fmt.Sprintf(brightspaceBook, "10", "", "Kim,Bo", ""),
			flag: `not posted: 2 people in the gradebook are called "Bo Kim"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := blanked(each.book)
			download := grade.Request{Paths: []string{each.download.download(t)}, CourseFile: save(t, "course.star", "course("+each.course+")")}
			posting := grade.Request{Gradebook: save(t, "export.csv", before), Export: gradebook.Options{Scale: true}}
			together := download
			together.Gradebook, together.Export = posting.Gradebook, posting.Export
			posting.Out = run(t, folder, download).out
			for _, request := range []grade.Request{together, posting} {
				c := run(t, folder, request)
				if got := read(c.out, "gradebook.csv"); got != after || len(c.Strays) > 0 {
					t.Errorf("got:\n%s\nwant:\n%s\nstrays: %v", got, after, c.Strays)
				}
				if flags := c.flags(); !strings.Contains(flags, each.flag) || each.flag == "" && strings.Contains(flags, "gradebook") {
					t.Errorf("the flags are %s, want %q", flags, each.flag)
				}
			}
		})
	}
}

func TestARosterChecksNamesToo(t *testing.T) {
	term := files{"course.star": `course(roster = "r.csv")`, "r.csv": "ID,Name\n1,Bo Kim\n2,Ada Lovelace\n3,Cé Park\n"}.folder(t)
	c := run(t, doubling(t, ""), grade.Request{
		Paths:      []string{files{"lovelaceada_1_91_double.s": doubler(0), "parkce_3_93_double.s": doubler(0)}.download(t)},
		CourseFile: filepath.Join(term, "course.star"), Gradebook: save(t, "g.csv", "ID,Grade\n1,\n3,\n"),
	})
	if got := read(c.out, "gradebook.csv"); got != "ID,Grade\n1,\n3,100\n" || !strings.Contains(c.flags(), "who is 2 in the roster") {
		t.Errorf("%s\n%s", got, c.flags())
	}
}

func TestBrightspaceTakesFeedbackBack(t *testing.T) {
	const latest = "5001-777 - Ada King-Lovelace - Sep 20, 2027 1035 PM"
	download := files{"5001-777 - Ada King-Lovelace - Sep 20, 2027 905 PM/double.s": wrongDoubler, latest + "/double.s": doubler(0)}
	c := run(t, doubling(t, ""), grade.Request{Paths: []string{download.download(t)}})
	archive := must(zip.OpenReader(filepath.Join(c.out, "feedback-brightspace.zip")))
	defer func() { must(0, archive.Close()) }()
	if work := c.byID["5001"].Submission; work.Attempts != 2 || work.Time != "2027-09-20T22:35:00" || archive.File[0].Name != latest+"/feedback.html" {
		t.Errorf("%+v\n%s", work, archive.File[0].Name)
	}
}

func TestTarArchivesAtAnyLevel(t *testing.T) {
	right := files{"double.s": doubler(0)}
	class := files{
		"./ada/double.s": doubler(0), "bo.tgz": right.tarred(), "cy/a.zip": files{"b.tar.gz": right.tarred()}.zipped(),
		"di/a.tar.gz": right.tarred()[:40], "ed/a.tgz": files{"double.s": strings.Repeat("\n", limits.SubmissionBytes)}.tarred(),
	}
	c := run(t, doubling(t, ""), grade.Request{Paths: []string{save(t, "class.tar.gz", class.tarred())}})
	for id, want := range map[string]string{"ada": "", "bo": "", "cy": "", "di": "not a whole tar archive", "ed": "over the limit"} {
		if s := c.byID[id]; s.Correct != (want == "") || want != "" && !strings.Contains(s.Submission.Error.Message, want) {
			t.Errorf("%s: %+v, want %q", id, s.Submission.Error, want)
		}
	}
	_, err := grade.Run(t.Context(), grade.Request{Lab: must(lab.Open("quarto")), Out: t.TempDir(), Paths: []string{save(t, "class.7z", "7z")}})
	if !strings.Contains(fmt.Sprint(err), "only zip and tar archives can be opened") {
		t.Error(err)
	}
}

func TestADownloadThatPartlyFitsSaysSo(t *testing.T) {
	right := doubler(0)
	c := run(t, doubling(t, ""), grade.Request{Paths: []string{files{"a.s": right, "b.s": right, "c.s": right, "di_4_94_double.s": right}.download(t)}})
	if len(c.Strays) != 1 || !strings.Contains(c.Strays[0].Fate, "only 1 of its 4 names are as Canvas gives them") {
		t.Error(c.Strays)
	}
}

func TestMarksFollowTheirFiles(t *testing.T) {
	folder, download := doubling(t, withStyle), moodleTeams.download(t)
	c := run(t, folder, grade.Request{Paths: []string{download}}) // with no worksheet, the groups' numbers are the ids
	own := filepath.Join(c.out, "staff", "marks.csv")
	blank := read(own)
	must(0, os.WriteFile(own, []byte(strings.Replace(blank, "Team A,style,,", "Team A,style,7,", 1)), 0o600))
	stillOut := save(t, "ta.csv", strings.Replace(blank, "Team B,style,,", "Team B,style,2,", 1))
	before, _ := blanked(teamWorksheet)
	for _, step := range []struct {
		request grade.Request
		want    string
	}{
		{grade.Request{Paths: []string{download}, Gradebook: save(t, "g.csv", before)}, "11 Bo ?, 12 Ada 7, 13 Cy 7, 14 Di ?"},
		{grade.Request{Sheets: []string{stillOut}}, "11 Bo 2, 12 Ada 7, 13 Cy 7, 14 Di ?"},
		{grade.Request{Paths: []string{download}}, "11 Bo 2, 12 Ada 7, 13 Cy 7, 14 Di ?"},
	} {
		step.request.Out = c.out
		c = run(t, folder, step.request)
		var got []string
		for _, s := range c.Students {
			got = append(got, s.ID+" "+s.Name+" "+c.item(s.ID, "style").Shown())
		}
		if strings.Join(got, ", ") != step.want || strings.Contains(c.flags(), "set aside") {
			t.Fatalf("got %q, want %s; %s", got, step.want, c.flags())
		}
	}
}

func TestAMarkFollowsNoCopy(t *testing.T) {
	folder := doubling(t, withStyle)
	c := run(t, folder, grade.Request{Paths: []string{files{"ada.s": doubler(0)}.folder(t)}, Sheets: []string{save(t, "m.csv", "id,item,points\nada,style,9")}})
	c = run(t, folder, grade.Request{Paths: []string{files{"bo.s": doubler(0)}.folder(t)}, Out: c.out})
	if c.item("bo", "style").Points != nil || len(c.Marks.Of("ada")) != 1 {
		t.Error(c.byID["bo"].Summary())
	}
}

func TestATeamIsMarkedOnce(t *testing.T) {
	c := run(t, doubling(t, withStyle), grade.Request{
		Paths:      []string{files{"ada.s": doubler(0)}.folder(t)},
		CourseFile: save(t, "course.star", `course(teams = {"A": ["ada", "bo"]})`),
		Sheets:     []string{save(t, "m.csv", "id,item,points,comment\nada,style,9,neat\nada,adjustment,-5,absent")},
	})
	if ada, bo := c.byID["ada"].Score.String(), c.byID["bo"].Score.String(); ada != "94" || bo != "99" || !strings.Contains(c.page("bo"), "neat") {
		t.Errorf("ada has %s, and bo %s", ada, bo)
	}
}
