// Package driver calls a function-style Go solution. It is a package of its own because a
// solution may redefine any name, and it keeps no state, so a lane need not reset it.
package driver

import (
	"io"
	"os"
	"reflect"
	"strconv"
	"strings"
)

// Argument has a name and a type from input.spec.
type Argument struct {
	Name, Kind string
	// HasCycle says that a linked list is followed by the place to which its end leads, or -1.
	HasCycle bool
}

// Call is a function, a constructor, or a method that takes its object first.
type Call struct {
	Function  any
	Arguments []Argument
	// Result is a type from input.spec, after "@" for a prefix, or empty if there is no result.
	Result string
	// Changed is the place of the argument that holds the result, or -1.
	Changed int
	// IsMethod says that a lone function needs a new object for each call.
	IsMethod bool
}

// Serve answers each call on standard input. With operations, first is their constructor.
func Serve(first Call, operations ...Call) {
	out := os.Stdout
	data, _ := io.ReadAll(os.Stdin)
	in := &reader{rest: string(data)}
	for calls := in.count(); calls > 0; calls-- {
		frame := []byte("\x1edissent:")
		in.made = nil
		switch {
		case len(operations) > 0:
			frame = operate(frame, in, first, operations)
		case first.IsMethod:
			frame = first.answer(frame, in, reflect.New(reflect.TypeOf(first.Function).In(0).Elem()))
		default:
			frame = first.answer(frame, in)
		}
		out.Write(append(frame, '\n'))
	}
}

func operate(out []byte, in *reader, constructor Call, operations []Call) []byte {
	_, made := constructor.invoke(in)
	object := made[0]
	if object.Kind() != reflect.Pointer {
		object = reflect.New(object.Type())
		object.Elem().Set(made[0])
	}
	out = append(out, "[null"...)
	for count := in.count(); count > 0; count-- {
		out = operations[in.count()].answer(append(out, ','), in, object)
	}
	return append(out, ']')
}

func (call Call) invoke(in *reader, values ...reflect.Value) (arguments, results []reflect.Value) {
	function, receivers := reflect.ValueOf(call.Function), len(values)
	for _, argument := range call.Arguments {
		in.name = argument.Name
		value := reflect.New(function.Type().In(len(values))).Elem()
		in.read(value, argument.Kind)
		if argument.HasCycle {
			closeCycle(value, in.count())
		}
		values = append(values, value)
	}
	if function.Type().IsVariadic() && len(values) == function.Type().NumIn() {
		return values[receivers:], function.CallSlice(values)
	}
	return values[receivers:], function.Call(values)
}

func (call Call) answer(out []byte, in *reader, object ...reflect.Value) []byte {
	arguments, results := call.invoke(in, object...)
	if call.Result == "" {
		return append(out, "null"...)
	}
	kind := strings.TrimPrefix(call.Result, "@")
	if kind != call.Result {
		out = append(put(append(out, "@prefix "...), results[0], "long"), ' ')
	}
	if call.Changed >= 0 {
		results = arguments[call.Changed:]
	}
	if strings.Contains(kind, ":") {
		return putTable(out, results[0], kind, in.given)
	}
	return put(out, results[0], kind)
}

func closeCycle(link reflect.Value, place int) {
	var nodes []reflect.Value
	for ; !link.IsNil(); link = field(link, "Next") {
		nodes = append(nodes, link)
	}
	if place >= 0 {
		link.Set(nodes[place])
	}
}

func fail(message string) {
	os.Stderr.WriteString("dissent: " + message + "\n")
	os.Exit(1)
}

type reader struct {
	rest string
	// The argument that is being read.
	name string
	// The nodes of this call's lists and trees, and of its last table.
	made, given []reflect.Value
}

func (in *reader) line() (line string) {
	line, in.rest, _ = strings.Cut(in.rest, "\n")
	return line
}

func (in *reader) count() int {
	count, _ := strconv.Atoi(in.line())
	return count
}

func (in *reader) misfit(what string, into reflect.Value) {
	fail("`" + in.name + "` has " + what + ", which does not fit its parameter's " + into.Type().String())
}

func (in *reader) read(into reflect.Value, kind string) {
	switch {
	case strings.HasSuffix(kind, "[]"):
		in.resize(into, in.count())
		for i := 0; i < into.Len(); i++ {
			in.read(into.Index(i), strings.TrimSuffix(kind, "[]"))
		}
	case strings.Contains(kind, ":"):
		in.table(into, kind)
	case kind == "node":
		into.Set(in.made[in.count()])
	case kind == "linked":
		for count := in.count(); count > 0; count-- {
			into = field(in.node(into, in.line()), "Next")
		}
	case kind == "binary":
		places := []reflect.Value{into}
		for count := in.count(); count > 0; count, places = count-1, places[1:] {
			if value := in.line(); value != "null" {
				node := in.node(places[0], value)
				places = append(places, field(node, "Left"), field(node, "Right"))
			}
		}
	case kind == "string":
		length := in.count()
		in.setText(into, strings.Clone(in.rest[:length]))
		in.rest = in.rest[length+1:]
	default:
		in.setNumber(into, in.line())
	}
}

// resize leaves no spare capacity, which would hide a slice past the end.
func (in *reader) resize(list reflect.Value, length int) {
	if list.Kind() == reflect.Slice {
		list.Set(reflect.MakeSlice(list.Type(), length, length))
	} else if list.Kind() != reflect.Array || list.Len() != length {
		in.misfit("a list of "+strconv.Itoa(length), list)
	}
}

func (in *reader) node(into reflect.Value, value string) reflect.Value {
	if into.Kind() != reflect.Pointer {
		in.misfit("a node", into)
	}
	node := reflect.New(into.Type().Elem())
	in.made = append(in.made, node)
	into.Set(node)
	in.setNumber(field(into, "Val"), value)
	return into
}

func field(node reflect.Value, name string) (found reflect.Value) {
	if node.Elem().Kind() == reflect.Struct {
		found = node.Elem().FieldByName(name)
	}
	if !found.IsValid() {
		fail(node.Type().String() + " has no field " + name)
	}
	return found
}

func isLetter(kind reflect.Kind) bool { return kind == reflect.Uint8 || kind == reflect.Int32 }

func (in *reader) setText(into reflect.Value, text string) {
	switch {
	case into.Kind() == reflect.String:
		into.SetString(text)
	case !isLetter(into.Kind()):
		in.resize(into, len(text))
		for i := 0; i < len(text); i++ {
			in.setText(into.Index(i), text[i:i+1])
		}
	case len(text) == 1:
		in.setNumber(into, strconv.Itoa(int(text[0])))
	default:
		in.misfit("the length "+strconv.Itoa(len(text)), into)
	}
}

func (in *reader) setNumber(into reflect.Value, digits string) {
	whole, err := strconv.ParseInt(digits, 10, 64)
	switch {
	case into.CanFloat():
		number, _ := strconv.ParseFloat(digits, 64)
		into.SetFloat(number)
	case err == nil && into.CanInt() && !into.OverflowInt(whole):
		into.SetInt(whole)
	case err == nil && into.CanUint() && whole >= 0 && !into.OverflowUint(uint64(whole)):
		into.SetUint(uint64(whole))
	case into.Kind() == reflect.Bool && (digits == "0" || digits == "1"):
		into.SetBool(digits == "1")
	default:
		in.misfit("the value "+digits, into)
	}
}
