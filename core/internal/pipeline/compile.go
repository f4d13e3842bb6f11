package pipeline

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emit"
	"github.com/gfxc/gfxc/core/internal/explain"
	"github.com/gfxc/gfxc/core/internal/front/prepare"
	"github.com/gfxc/gfxc/core/internal/input"
	"github.com/gfxc/gfxc/core/internal/ir"
	irtext "github.com/gfxc/gfxc/core/internal/ir/text"
	"github.com/gfxc/gfxc/core/internal/mir"
	mirtext "github.com/gfxc/gfxc/core/internal/mir/text"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Output is what a compile gives. After an error, Text is empty and the other fields are set as far as it came.
type Output struct {
	// Text is assembly or MIR, and Log the dumps of -print-after-all.
	Text, Log string
	Messages  diag.List
	// Input locates the positions of messages in the text as it was pasted.
	Input    *input.Text
	Module   *ir.Module
	Target   *target.Target
	InputCPU string
	// Codes are the functions of the assembly, in order.
	Codes []*emit.Code
	// Explained has the answers for each function, and Steps the passes, if the flags ask for them.
	Explained []*explain.Function
	Steps     []Step
}

type compilation struct {
	Output
	flags       *Flags
	triple, cpu string
	targets     map[string]*target.Target // by a function's features
	file        *mirtext.File             // for MIR input
	jobs        []*job
	byName      map[string]*job
	// stage names what is being done, for the message about an internal fault.
	stage string
}

// job is one function to compile, and what came of it.
type job struct {
	name     string
	number   int // in the output
	turn     int // in the order of compiling
	ir       *ir.Function
	document *mirtext.Document
	target   *target.Target

	done      sync.WaitGroup
	code      *emit.Code
	usage     *mir.Usage
	text, log []byte
	messages  diag.List
	explained *explain.Function
	snapshots []snapshot
}

// Compile compiles a text. The messages so far are those about the flags.
func Compile(source string, flags *Flags, messages diag.List) *Output {
	c := &compilation{Output: Output{Messages: messages}, flags: flags, targets: map[string]*target.Target{}}
	for _, stage := range [...]func(){func() { c.read(source) }, c.plan, c.compileAll, c.join} {
		if failure := guard(stage, func() (diag.Pos, string) { return 0, c.stage }); failure != nil {
			c.Messages = append(c.Messages, *failure)
		}
		if c.Messages.Failed() {
			break
		}
	}
	return &c.Output
}

// guard runs work and returns the error that it ends in. A panic becomes one that says where it happened.
func guard(work func(), where func() (diag.Pos, string)) (failure *diag.Message) {
	defer func() {
		if r := recover(); r != nil {
			pos, place := where()
			failure = diag.Errorf(pos, "internal fault in %s: %v (at %s)", place, r, faultSite())
		}
	}()
	return diag.Catch(work)
}

// faultSite names the functions of the compiler in which the current panic arose.
func faultSite() string {
	var addresses [16]uintptr
	var names []string
	frames := runtime.CallersFrames(addresses[:runtime.Callers(3, addresses[:])])
	for more := true; more && len(names) < 3; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !strings.HasPrefix(frame.Function, "runtime.") {
			names = append(names, frame.Function[strings.LastIndexByte(frame.Function, '/')+1:])
		}
	}
	return strings.Join(names, ", from ")
}

func failWith(m *diag.Message) {
	if m != nil {
		panic(m)
	}
}

func (c *compilation) read(source string) {
	c.stage = "reading the input"
	if c.Input = input.Read(source, c.flags.CPU, &c.Messages); c.Messages.Failed() {
		return
	}
	text := c.Input.Source
	if c.Input.Kind != input.IR && c.Input.Kind != input.MIR {
		failWith(c.Input.Refusal())
	}
	if c.flags.Language == "mir" || c.flags.Language == "" && c.Input.Kind == input.MIR {
		c.file = mirtext.Split(text)
		text = c.file.IR
	}
	failWith(c.Input.ForeignTriple(c.flags.Triple != ""))
	if c.file == nil || text != "" {
		c.Module = irtext.Parse(text, &c.Messages)
	}
	c.chooseTarget()
}

// plan prepares the module and lists its functions.
func (c *compilation) plan() {
	c.stage = "preparing the module"
	m, options := c.Module, &c.flags.Options
	if m != nil && options.CodeObjectVersion == 0 {
		options.CodeObjectVersion = m.CodeObjectVersion()
	}
	options.CodeObjectVersion = cmp.Or(options.CodeObjectVersion, 6)
	c.byName = map[string]*job{}
	var unprepared map[*ir.Function]string
	if c.file != nil {
		if m != nil {
			c.file.OrderAs(m)
		}
		for i := range c.file.Functions {
			c.add(&job{name: c.file.Functions[i].Name, document: &c.file.Functions[i], target: c.Target})
		}
		if m != nil && !c.flags.runsPasses {
			// gfxc's own MIR was made from the prepared module, and llc's from the module as it stands.
			prepare.Module(m, c.Target, prepare.Options{Optimize: c.file.IsOwn() && !options.Unoptimized}, &c.Messages)
		}
	} else if c.flags.runsPasses || c.flags.first > 0 {
		diag.Fail(0, "-run-pass, -start-before and -start-after take MIR, but this is IR; make MIR of it with -stop-before")
	} else {
		unprepared = c.printDefinitions()
		input.Review(m, c.Target, &c.Messages)
		prepare.Module(m, c.Target, prepare.Options{Optimize: !options.Unoptimized}, &c.Messages)
	}
	if m == nil {
		return
	}
	for _, f := range m.Functions {
		if j := c.byName[f.Name]; j != nil {
			j.ir, j.target = f, c.targetOf(f)
		} else if c.file == nil && !f.IsDeclaration() && f.Linkage != ir.AvailableExternally {
			c.add(&job{name: f.Name, ir: f, target: c.targetOf(f)})
		}
	}
	c.takeIRSnapshots(unprepared)
}

func (c *compilation) add(j *job) {
	j.number, j.turn = len(c.jobs), -1
	j.done.Add(1)
	if c.flags.Explain {
		j.explained = new(explain.Function)
		c.Explained = append(c.Explained, j.explained)
	}
	c.jobs, c.byName[j.name] = append(c.jobs, j), j
}

// calleesFirst orders the jobs so that a function comes after those that it calls, as far as cycles allow.
func (c *compilation) calleesFirst() (order []*job) {
	type visit struct {
		*job
		rest []ir.Value
	}
	var stack []visit
	enter := func(j *job) {
		if j == nil || j.turn != -1 {
			return
		}
		j.turn, stack = -2, append(stack, visit{job: j})
		if j.ir != nil && j.ir.HasCalls {
			stack[len(stack)-1].rest = j.ir.Operands
		}
	}
	for _, root := range c.jobs {
		for enter(root); len(stack) > 0; {
			top := &stack[len(stack)-1]
			if len(top.rest) == 0 {
				top.turn, order, stack = len(order), append(order, top.job), stack[:len(stack)-1]
				continue
			}
			callee := c.Module.FunctionOf(top.rest[0])
			if top.rest = top.rest[1:]; callee != nil {
				enter(c.byName[callee.Name])
			}
		}
	}
	return order
}

// bytesPerWorker is the input that makes a further worker worth its storage.
const bytesPerWorker = 1 << 20

func (c *compilation) compileAll() {
	order := c.calleesFirst()
	var next atomic.Int64
	work := func() {
		w := newWorker(c)
		for i := int(next.Add(1)) - 1; i < len(order); i = int(next.Add(1)) - 1 {
			w.do(order[i])
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(order), 1+len(c.Input.Source)/bytesPerWorker) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()

	const mostErrors = 20
	var log []byte
	errors := 0
	for _, j := range c.jobs {
		if log = append(log, j.log...); errors < mostErrors {
			c.Messages = append(c.Messages, j.messages...)
		}
		if j.messages.Failed() {
			errors++
		}
	}
	c.Log = string(log)
}

func (c *compilation) join() {
	c.stage = "printing the module"
	c.joinSteps()
	if !c.flags.printsMIR() {
		for _, j := range c.jobs {
			c.Codes = append(c.Codes, j.code)
		}
		c.Text = emit.Module(c.Module, c.Target, c.flags.Options, c.Codes)
		return
	}
	module := c.Input.Source
	if c.file != nil {
		module = c.file.Module()
	}
	parts := [][]byte{mirtext.AppendModule(nil, module)}
	for _, j := range c.jobs {
		parts = append(parts, j.text)
	}
	c.Text = string(slices.Concat(parts...))
}
