// Package lane runs a Go program on many inputs; src/lane/protocol.rs describes the messages.
//
// It is linked into a second build of the program, and serves from its own init, so the runtime
// never comes to initialise the main package. For each input it zeroes that package's variables,
// runs the initialisers that the compiler listed for it, and calls main. The standard library's
// state is not renewed: lane.rs admits only the parts that have none.
//
// Descriptors 0 and 1 are files in memory, refilled and emptied between inputs.
package lane

import (
	"encoding/binary"
	"io"
	"math/rand"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"
	"unsafe"
)

const (
	clean = iota
	failed
	unsupported
	unknown
	usedChance = 1 << 8
	ranAsTool  = 1 << 9
)

const (
	headerSize    = 16
	maxOutput     = 1 << 20
	panicExitCode = 2
	// From this size on, giving pages back is quicker than clearing them.
	largeVariable = 128 << 10
	maxClockShift = 10 * 24 * time.Hour
)

// The runtime's record of a package's initialisers, since Go 1.21. Their addresses follow it.
//
//go:linkname initTask main..inittask
var initTask struct{ state, count uint32 }

//go:linkname programMain main.main
func programMain()

//go:linkname zeroVariables main.dissentZeroVariables
func zeroVariables()

var (
	stdin, stdout, stderr = os.Stdin, os.Stdout, os.Stderr
	record                = make([]byte, headerSize+maxOutput)
	// The outcome of the current run, once it has ended.
	status, printed int
	hasEnded        bool
	hasTunedGC      bool
	// How far the clock of the current run is ahead, as a seed may be taken from its seconds.
	clockShift time.Duration
	shifts     = rand.New(rand.NewSource(time.Now().UnixNano()))
)

// UsesChance is set for a program that may read the clock, draw numbers or walk a map.
var UsesChance bool

// Dynamic hides a variable's first value from the compiler, which would otherwise put it into the
// binary's data, where nothing could set it again.
//
//go:noinline
func Dynamic[T any](value T) T { return value }

// Zero clears the variables that its arguments point to.
func Zero(pointers ...any) {
	for _, pointer := range pointers {
		variable := reflect.ValueOf(pointer)
		size, page := int(variable.Type().Elem().Size()), os.Getpagesize()
		if size < largeVariable {
			variable.Elem().SetZero()
			continue
		}
		// The collector need not hear of this: nothing of the last run is wanted.
		bytes := unsafe.Slice((*byte)(variable.UnsafePointer()), size)
		start := -int(variable.Pointer()) & (page - 1)
		end := start + (size-start)/page*page
		clear(bytes[:start])
		clear(bytes[end:])
		if syscall.Madvise(bytes[start:end], syscall.MADV_DONTNEED) != nil {
			clear(bytes)
		}
	}
}

// Exit stands in for os.Exit. What deferred calls print afterwards is ignored.
func Exit(code int) {
	end(code)
	runtime.Goexit()
}

// SetGCPercent stands in for debug.SetGCPercent.
func SetGCPercent(percent int) int {
	hasTunedGC = true
	return debug.SetGCPercent(percent)
}

// Now stands in for time.Now.
func Now() time.Time { return time.Now().Add(clockShift) }

// Since stands in for time.Since.
func Since(then time.Time) time.Duration { return Now().Sub(then) }

// Until stands in for time.Until.
func Until(then time.Time) time.Duration { return then.Sub(Now()) }

func end(exitCode int) {
	if hasEnded {
		return
	}
	hasEnded, status, printed = true, unknown, 0
	length, err := syscall.Pread(1, record[headerSize:], 0)
	if err != nil {
		status = unsupported
	} else if exitCode&255 != success {
		status = failed | exitCode&255<<16
	} else if length < maxOutput {
		status, printed = clean, length
	}
}

// refill fails on a file that a run has closed.
func refill(file *os.File, content []byte) bool {
	_, err := file.Seek(0, io.SeekStart)
	if err == nil {
		_, err = file.WriteAt(content, 0)
	}
	return err == nil && file.Truncate(int64(len(content))) == nil
}

func runProgram(done chan<- bool) {
	defer func() {
		recover()
		end(panicExitCode)
		done <- true
	}()
	zeroVariables()
	for i := uintptr(0); i < uintptr(initTask.count); i++ {
		address := unsafe.Add(unsafe.Pointer(&initTask), unsafe.Sizeof(initTask)+i*unsafe.Sizeof(i))
		(*(*func())(unsafe.Pointer(&address)))()
	}
	programMain()
	end(0)
}

// answer runs the program on input, and returns the record of that run.
func answer(input []byte, done chan bool) []byte {
	started, goroutines := time.Now(), runtime.NumGoroutine()
	os.Stdin, os.Stdout, os.Stderr = stdin, stdout, stderr
	hasEnded, status, printed = false, unsupported, 0
	clockShift = time.Duration(shifts.Int63n(int64(maxClockShift)))
	input, err := setOut(input)
	if err == nil && refill(stdin, input) && refill(stdout, nil) {
		go runProgram(done)
		<-done
	}
	if runtime.NumGoroutine() > goroutines+1 {
		status, printed = unsupported, 0
	}
	if hasTunedGC {
		hasTunedGC = false
		debug.SetGCPercent(100)
		runtime.GC()
	}
	flagged := status
	if UsesChance {
		flagged |= usedChance
	}
	if isTool {
		flagged |= ranAsTool
	}
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	for i, number := range []int{flagged, int(time.Since(started).Microseconds()), int(usage.Maxrss), printed} {
		binary.LittleEndian.PutUint32(record[4*i:], uint32(number))
	}
	return record[:headerSize+printed]
}

func serve() {
	requests, replies := os.NewFile(3, "requests"), os.NewFile(4, "replies")
	receive := func(length uint32) []byte {
		bytes := make([]byte, length)
		if _, err := io.ReadFull(requests, bytes); err != nil {
			os.Exit(0)
		}
		return bytes
	}
	for done := make(chan bool, 1); ; {
		batch := message(receive(binary.LittleEndian.Uint32(receive(8)[4:])))
		for status = clean; len(batch) > 0 && status == clean; {
			replies.Write(answer(batch.text(), done))
		}
	}
}

func init() {
	// With one processor, handing a run to its goroutine wakes no thread.
	runtime.GOMAXPROCS(1)
	// During init this goroutine is tied to its thread, which would make that slow too.
	go serve()
	select {}
}
