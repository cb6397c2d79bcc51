package script_test

import (
	"fmt"
	"strings"
	"testing"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"go.starlark.net/syntax"

	"perf/internal/lab/script"
	"perf/internal/source"
	"perf/internal/testkit"
)

var builtins = starlark.StringDict{"struct": script.Builtin("struct", func(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	return starlarkstruct.Make(thread, nil, args, kwargs)
})}

const (
	tooLarge = "a value would pass the limit of 32 MiB, or 2097152 elements"
	tooDeep  = "a value holds itself, or is nested past the limit of 1000 deep"
	tooWide  = "a number would pass the limit of 65536 bits"

	// Each of these is one line, which makes x.
	long   = "x = 'ab' * 100000\n"
	nested = "x = [0] * 999; x = [x] * 999; x = [x] * 999; x = [x] * 999\n"
	deep   = "x = [()]; _ = [x.append((x.pop(),)) for i in range(5000)]; x = x[0]\n"
)

func TestRunawaysAreRefusedAtTheirLine(t *testing.T) {
	testkit.Slow(t)
	for want, scripts := range map[string][]string{
		tooLarge: {
			"\nx = [0] * 1000000000",
			"\nx = 1000000000 * 'x'",
			"\nx = (0,) * (1 << 70)",
			"x = {0: [0]}\nx[0] *= 1000000000",
			"x = 'x' * 10000000\nwhile True: x += x",
			"x = [0] * 1500000\nwhile True: x = x + x",
			"x = [0] * 1500000\nwhile True: x.extend(x)",
			long + "x.join(x.elems())",
			long + "getattr(x, 'join')(x.elems())",
			long + "x.replace('a', x)",
			long + "('{0}' * 9999).format(x)",
			long + "('%s' * 9999) % ((x,) * 9999)",
			long + "('%(a)s' * 9999) % {'a': x}",
			long + "y = '%(a)s' * 9999; y %= {'a': x}",
			long + "zip(*[x.elems()] * 9999)",
			long + "list((x * 99).elems())",
			long + "max(*(x * 99).elems())",
			long + "(x * 99).split('a')",
			"\nset(range(2000000))",
			nested + "str(x)",
			nested + "print(x)",
			nested + "x == x",
			nested + "x in [x]",
			nested + "struct(x = x)",
			"x = [()]; _ = [x.append((x[-1], x[-1])) for i in range(99)]\ny = {x[-1]: 0}",
			"\nx = [()]; _ = [x.append((x[-1], x[-1])) for i in range(99)]",
		},
		tooDeep: {
			deep + "str(x)",
			deep + "{}[x]",
			deep + "{}.get(x)",
			deep + "set([x])",
			"\n" + deep,
			"x = []; x.append(struct(x = x))\nstr(x)",
			"def outer(): f = lambda: f; return f\nx = outer()",
		},
		tooWide: {
			"x = 3\nwhile True: x *= x",
			"\nint('9' * 10000000)",
		},
		"write x[i] = x[i] % values":                    {long + "y = ['%(a)s' * 9999]; y[0] %= {'a': x}"},
		"range: it is longer than the limit of 2097152": {"\nlist(range(2000000000))"},
		"this is nested past the limit of 1000 deep":    {"\nx = 1" + strings.Repeat("+1", 5000), "\nx = str" + strings.Repeat("()", 5000)},
		"the script took more than the limit of 256 MiB of memory": {
			"x = []; y = 'a' * (1 << 16)\nwhile True: x.append(y)",
			"x = []; y = {}\nwhile True: x.append(y)",
			long + "y = [x for i in range(9999)]",
			long + "for i in range(9999): {}[i] = x",
		},
	} {
		for _, text := range scripts {
			_, err := script.Run(script.NewThread(), source.New("a.star", text), builtins)
			if got := fmt.Sprint(err); !strings.HasPrefix(got, "a.star:2: ") || !strings.HasSuffix(got, want) {
				t.Errorf("%.200s\n got: %.200s\nwant: %s", text, got, want)
			}
		}
	}
}

func TestAnEndlessScriptRunsOutOfSteps(t *testing.T) {
	thread := script.NewThread()
	thread.Steps = 99_999_000
	const want = "a.star:2: the script ran past the limit of 100000000 steps"
	if _, err := script.Run(thread, source.New("a.star", "x = 0\nwhile True: pass"), nil); fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestLongStepsCountAsMany(t *testing.T) {
	for _, step := range []string{"x + x", "x * 2", "x[1:]", "1 in x", "x == x", "sorted(x)", "any(x)", "y.upper()", "y.split()"} {
		thread := script.NewThread()
		thread.Steps = 99_900_000
		text := "x = [0] * 10000; y = 'a' * 160000\nfor i in range(100): " + step
		if _, err := script.Run(thread, source.New("a.star", text), nil); !strings.HasSuffix(fmt.Sprint(err), "steps") {
			t.Errorf("%s: got %v", step, err)
		}
	}
}

func TestGuardsChangeNoMeaning(t *testing.T) {
	for _, text := range []string{
		"x = [2 * 3, 2.5 * 2, 'ab' * 2, 2 * [1], (1,) * -1, [] * (1 << 70), (1 << 99) * 3, -7 % 3, 1 + 2 * 3 - 4]",
		"a = [1]; b = a; a += (2,); a *= 2; x = a, b",
		"n = []; d = {1: 2}; d[n.append(0) or 1] *= 3; x = n, d",
		"x = '%s-%d'; x %= ('a', 1); x += '%(k)s%(k)r' % {'k': 'v'} + '%s' % {1: 2}",
		"x = ['-'.join('abc'.elems()), 'aaa'.replace('a', 'bb', 2), '{0}{0}{k}'.format(1, k = 2), ' a b'.split(), 'a,b'.rsplit(',', 1)]",
		"def f(a, *b, c = 1 + 1, **d): return a, b, c, d\nx = f(*[1, 2], **{'e': 3})",
		"x = [getattr('a', 'join')(['b', 'c']), getattr([], 'no', 5), struct(index = 1).index, str(''.join), str(list), type(sorted)]",
		"x = [1 in [1], (1, 2) not in {(1, 2): 0}, [1] < [2], sorted([2, 1], key = lambda v: -v), list(zip('ab'.elems(), range(9)))]",
		"x = [1, 2, 3]; y = x[::-1]; y[0] = 'abc'[1:]; y.insert(*(0, 9)); x = x[:2], y, {k: [k] for k in x}, range(9)[2:4]",
		"x = [1]; x.append(x); x = len(x), x != None",
		"x = 'a' * 'b'", "x = None * 2", "x = '%(a)s' % 1", "x = [].join", "x = {}['k']", "x = 'a'.replace(1)", "x = range()", "x = ''.join(1)",
	} {
		want, wantErr := starlark.ExecFileOptions(&syntax.FileOptions{GlobalReassign: true}, &starlark.Thread{}, "a.star", text, builtins)
		got, err := script.Run(script.NewThread(), source.New("a.star", text), builtins)
		if fmt.Sprint(got["x"]) != fmt.Sprint(want["x"]) || strings.TrimPrefix(fmt.Sprint(err), "a.star:1: ") != fmt.Sprint(wantErr) {
			t.Errorf("%s\n got: %v, %v\nwant: %v, %v", text, got["x"], err, want["x"], wantErr)
		}
	}
}
