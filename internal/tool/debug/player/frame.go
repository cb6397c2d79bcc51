package player

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"

	"perf/internal/guest"
	"perf/internal/source"
	"perf/internal/tool/debug"
	"perf/internal/tool/debug/screen"
)

// Query is what one viewer has, and wants to see.
type Query struct {
	// Since is the version of its last frame. The next is not made until there is another.
	Since uint64 `json:"since"`

	// These are the tags of the parts that it has, which are not sent again.
	Build   uint64 `json:"build"`
	Console uint32 `json:"console"`
	Picture uint32 `json:"picture"`

	// Machine asks for that part even while the program runs.
	Machine bool `json:"machine"`

	Form    guest.Form  `json:"form"`    // of values; empty for each one's own
	Where   string      `json:"where"`   // the memory to show, in place of the variables
	Size    int         `json:"size"`    // of its cells; 0 for their own
	Place   debug.Place `json:"place"`   // the line to explain; zero for the present one
	Panel   string      `json:"panel"`   // "line", "trace", "pipeline" or "cache"
	Display bool        `json:"display"` // show one that the program is not known to use
}

// Frame is all that a viewer shows at one time. Each list may be nil.
type Frame struct {
	Version uint64 `json:"version"`
	Stops   uint64 `json:"stops"`

	// State is "paused", "running", "waiting", "ended" or "broken". Moving says that a motion is under way, as it may be in a wait.
	State     string `json:"state"`
	Moving    bool   `json:"moving"`
	Replaying bool   `json:"replaying"`
	Animated  bool   `json:"animated"`
	Status    Status `json:"status"`
	Notice    string `json:"notice"`

	Cycle    uint64      `json:"cycle"`
	Frontier uint64      `json:"frontier"`
	Here     debug.Place `json:"here"`

	Speed         float64       `json:"speed"`
	ByInstruction bool          `json:"byInstruction"`
	Breakpoints   []debug.Place `json:"breakpoints"`
	Watches       []Cell        `json:"watches"`
	Findings      []Problem     `json:"findings"`

	Program *Program `json:"program"` // nil if the viewer has it
	Machine *Machine `json:"machine"` // nil unless it was asked for, or the program is at rest
	Console Console  `json:"console"`
	Picture *Picture `json:"picture"` // nil if there is none to show
}

// Console is the text screen.
type Console struct {
	Tag   uint32          `json:"tag"`
	View  json.RawMessage `json:"view,omitempty"` // a [screen.View], unless the viewer has it
	Draft string          `json:"draft"`          // the line that is being typed
}

// Picture is the display.
type Picture struct {
	Tag    uint32 `json:"tag"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	ZoomX  int    `json:"zoomX"`
	ZoomY  int    `json:"zoomY"`

	// Runs are the pixels, unless the viewer has them: for each run of one colour, its length in four bytes,
	// little-endian, and its red, green, blue and alpha. Games have large flat areas, and copying was most of a frame's cost.
	Runs []byte `json:"-"`
}

// Frame waits for a version other than the query's, and describes it. It returns nil if the context ends first.
func (p *Player) Frame(ctx context.Context, q Query) *Frame {
	p.mu.Lock()
	isNew, changed := p.version != q.Since, p.changed
	p.mu.Unlock()
	if !isNew {
		select {
		case <-changed:
		case <-ctx.Done():
			return nil
		}
	}
	f, view, display, pixels := p.capture(ctx, q)
	f.Console.View, _ = json.Marshal(view) // plain data
	f.Console.Tag = tagOf(f.Console.View)
	if f.Console.Tag == q.Console {
		f.Console.View = nil
	}
	if pixels != nil {
		f.Picture = pictureOf(&display, pixels, q.Picture)
	}
	return f
}

// capture copies the screens. Encoding them is most of a frame's work, and the machine need not wait for that.
func (p *Player) capture(ctx context.Context, q Query) (f *Frame, view screen.View, display guest.Display, pixels []uint32) {
	p.mu.Lock()
	defer p.mu.Unlock()
	f = p.frame(ctx, q)
	s := p.session
	switch {
	case s == nil:
		return f, view, display, nil
	case f.State == "running":
		view = s.Screen.View(runningScrollback)
	default:
		view = s.Screen.View(screen.Scrollback)
	}
	if s.Display != nil && (!s.Display.Assumed || q.Display) {
		display, pixels = *s.Display, s.Pixels()
	}
	return f, view, display, pixels
}

// runningScrollback keeps a flood of output from swamping a viewer.
const runningScrollback = 30

// tagOf is never 0, which stands for nothing.
func tagOf(data []byte) uint32 { return max(crc32.ChecksumIEEE(data), 1) }

func pictureOf(d *guest.Display, pixels []uint32, known uint32) *Picture {
	var runs []byte
	for len(pixels) > 0 {
		length := 1
		for length < len(pixels) && pixels[length] == pixels[0] {
			length++
		}
		c := d.Color(pixels[0])
		runs = append(binary.LittleEndian.AppendUint32(runs, uint32(length)), c.R, c.G, c.B, c.A)
		pixels = pixels[length:]
	}
	picture := &Picture{Tag: tagOf(runs), Width: d.Width, Height: d.Height, ZoomX: max(d.Zoom.X, 1), ZoomY: max(d.Zoom.Y, 1)}
	if picture.Tag != known {
		picture.Runs = runs
	}
	return picture
}

func (p *Player) frame(ctx context.Context, q Query) *Frame {
	f := &Frame{
		Version: p.version, Stops: p.stops, State: p.state(), Moving: p.moving, Status: p.status(),
		Notice: source.Printable(p.notice), Speed: p.speed, ByInstruction: p.byInstruction, Breakpoints: slices.Clone(p.breakpoints),
	}
	if q.Build != p.build {
		f.Program = p.describeProgram()
	}
	s := p.session
	if s == nil {
		return f
	}
	f.Replaying, f.Animated = s.Replaying(), s.Animated
	f.Cycle, f.Frontier, f.Here = s.Cycles(), s.Frontier().Cycle, s.Here()
	f.Console.Draft = source.Printable(s.Draft())
	for _, spot := range p.watches {
		f.Watches = append(f.Watches, Cell{Spot: spot, Name: p.nameOf(spot)})
	}
	for _, note := range s.Notes {
		if !note.AtLimit {
			f.Findings = append(f.Findings, Problem{Place: debug.Place{File: note.File, Line: note.Line}, Message: note.Message})
		}
	}
	if q.Machine || f.State != "running" {
		f.Machine = viewer{s, q}.machine(ctx, !p.moving)
	}
	return f
}

func (p *Player) state() string {
	switch s := p.session; {
	case s == nil:
		return "broken"
	case s.Over():
		return "ended"
	case s.Waiting():
		return "waiting"
	case p.moving:
		return "running"
	}
	return "paused"
}

func (p *Player) nameOf(spot debug.Spot) string {
	switch s := p.session; spot.Kind {
	case debug.Register:
		return s.Config().Registers[spot.Reg].Name
	case debug.Cell:
		return viewer{Session: s}.nameOf(spot.Address)
	}
	return fmt.Sprintf("pixel (%d, %d)", spot.X, spot.Y)
}
