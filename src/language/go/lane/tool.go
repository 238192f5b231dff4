package lane

// What a checker, validator or generator is given; src/lane/tool.rs describes its calls. Its files
// are real ones, in a working folder that is emptied between runs. A solution may open none.

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
)

var (
	successSetting, isTool = os.LookupEnv("DISSENT_TOOL")
	success, _             = strconv.Atoi(successSetting)
	executable             = os.Args[0]
	// A process would close these as it ends.
	openFiles []*os.File
	// Whether the working folder may hold files.
	hasFiles bool
)

type message []byte

func (rest *message) number() uint32 {
	number := binary.LittleEndian.Uint32(*rest)
	*rest = (*rest)[4:]
	return number
}

func (rest *message) text() []byte {
	length := rest.number()
	text := (*rest)[:length]
	*rest = (*rest)[length:]
	return text
}

func (rest *message) word() string {
	text := rest.text()
	return string(text[:len(text)-1])
}

func removeFiles() error {
	for _, file := range openFiles {
		file.Close()
	}
	if openFiles = nil; !hasFiles {
		return nil
	}
	hasFiles = false
	entries, err := os.ReadDir(".")
	for i := 0; i < len(entries) && err == nil; i++ {
		err = os.Remove(entries[i].Name())
	}
	return err
}

// setOut gives the next run the arguments and files of its input, and returns its standard input.
func setOut(input message) (stdin []byte, err error) {
	os.Args = []string{executable}
	if !isTool {
		return input, nil
	}
	err = removeFiles()
	for left := input.number(); left > 0; left-- {
		os.Args = append(os.Args, input.word())
	}
	for left := input.number(); left > 0 && err == nil; left-- {
		hasFiles, err = true, os.WriteFile(input.word(), input.text(), 0o600)
	}
	if err != nil {
		return nil, err
	}
	return input.text(), nil
}

// admit ends the lane unless the program may open this file, and the next run would not find it.
func admit(name string, writes bool) {
	if !isTool || writes && !filepath.IsLocal(name) {
		hasEnded, status, printed = true, unsupported, 0
		runtime.Goexit()
	}
	hasFiles = hasFiles || writes
}

// OpenFile stands in for os.OpenFile, and those below for their namesakes.
func OpenFile(name string, flag int, permissions os.FileMode) (*os.File, error) {
	admit(name, flag != os.O_RDONLY)
	file, err := os.OpenFile(name, flag, permissions)
	if err == nil {
		openFiles = append(openFiles, file)
	}
	return file, err
}

func Open(name string) (*os.File, error) { return OpenFile(name, os.O_RDONLY, 0) }

func Create(name string) (*os.File, error) {
	return OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
}

func ReadFile(name string) ([]byte, error) {
	admit(name, false)
	return os.ReadFile(name)
}

func WriteFile(name string, content []byte, permissions os.FileMode) error {
	admit(name, true)
	return os.WriteFile(name, content, permissions)
}
