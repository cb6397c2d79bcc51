package submission

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

var (
	qualities = strings.Fields("Amber Bold Brisk Calm Clever Copper Deft Eager Fleet Gentle Hardy Indigo Jolly Keen Lively Lucky " +
		"Merry Nimble Olive Plucky Quiet Rapid Russet Silver Spry Steady Swift Tidy Upbeat Vivid Witty Zesty")
	animals = strings.Fields("Alpaca Badger Bison Crane Dingo Egret Falcon Ferret Gecko Heron Ibex Jackal Kestrel Koala Lemur Lynx " +
		"Marten Newt Ocelot Osprey Otter Panda Puffin Quail Raven Stoat Tapir Toucan Vole Walrus Wren Zebra")
)

// pseudonym depends on the student's files, so that a classmate cannot work it out from their id.
func pseudonym(id, hash string) string {
	sum := sha256.Sum256([]byte(id + "\n" + hash))
	return fmt.Sprintf("%s %s %d", qualities[int(sum[0])%len(qualities)], animals[int(sum[1])%len(animals)], 100+(int(sum[2])<<8|int(sum[3]))%900)
}
