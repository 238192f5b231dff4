package driver

import (
	"math"
	"reflect"
	"strconv"
	"strings"
)

// put appends a result as LeetCode prints it, and refuses one of another type than kind.
func put(out []byte, value reflect.Value, kind string) []byte {
	if value.Kind() == reflect.Interface && !value.IsNil() {
		value = value.Elem()
	}
	isNode := value.Kind() == reflect.Pointer
	switch {
	case strings.HasSuffix(kind, "[]") && isList(value):
		out = append(out, '[')
		for i := 0; i < value.Len(); i++ {
			out = put(separate(out, i), value.Index(i), strings.TrimSuffix(kind, "[]"))
		}
		return append(out, ']')
	case kind == "node" && isNode && value.IsNil():
		return append(out, "null"...)
	case kind == "node" && isNode:
		return put(out, field(value, "Val"), "long")
	case kind == "linked" && isNode:
		return putNodes(out, value, "Next")
	case kind == "binary" && isNode:
		return putNodes(out, value, "Left", "Right")
	case kind == "string":
		return putText(out, textOf(value))
	case kind == "bool" && value.Kind() == reflect.Bool:
		return strconv.AppendBool(out, value.Bool())
	case kind == "double" && (value.CanFloat() || value.CanInt()):
		return putDouble(out, value.Convert(reflect.TypeOf(0.0)).Float())
	case (kind == "int" || kind == "long") && value.CanInt():
		return strconv.AppendInt(out, value.Int(), 10)
	case (kind == "int" || kind == "long") && value.CanUint():
		return strconv.AppendUint(out, value.Uint(), 10)
	}
	unexpected(value, kind)
	return nil
}

func unexpected(value reflect.Value, kind string) {
	fail("the function gave " + value.Type().String() + " where input.spec expects " + kind)
}

func isList(value reflect.Value) bool {
	return value.Kind() == reflect.Slice || value.Kind() == reflect.Array
}

func separate(out []byte, index int) []byte {
	if index > 0 {
		return append(out, ',')
	}
	return out
}

// putNodes writes a list or a tree in level order, without the nulls at its end.
func putNodes(out []byte, root reflect.Value, links ...string) []byte {
	out = append(out, '[')
	end := len(out)
	// A tree may share a subtree, so only a path that is longer than the nodes are many is a cycle.
	seen := map[uintptr]bool{}
	for level, depth := []reflect.Value{root}, 0; len(level) > 0; depth++ {
		if depth > len(seen) {
			fail("the function's result has a cycle")
		}
		var next []reflect.Value
		for _, node := range level {
			out = separate(out, depth)
			if node.IsNil() {
				out = append(out, "null"...)
				continue
			}
			seen[node.Pointer()] = true
			out = put(out, field(node, "Val"), "long")
			end = len(out)
			for _, link := range links {
				next = append(next, field(node, link))
			}
		}
		level = next
	}
	return append(out[:end], ']')
}

func putDouble(out []byte, number float64) []byte {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		fail("the function returned " + strconv.FormatFloat(number, 'g', -1, 64))
	}
	out = strconv.AppendFloat(out, number, 'f', -1, 64)
	if number == math.Trunc(number) {
		out = append(out, ".0"...)
	}
	return out
}

func textOf(value reflect.Value) string {
	switch {
	case value.Kind() == reflect.Uint8:
		return string([]byte{byte(value.Uint())})
	case value.Kind() == reflect.Int32:
		return string(rune(value.Int()))
	case isList(value) && isLetter(value.Type().Elem().Kind()):
		var text strings.Builder
		for i := 0; i < value.Len(); i++ {
			text.WriteString(textOf(value.Index(i)))
		}
		return text.String()
	case value.Kind() != reflect.String:
		unexpected(value, "string")
	}
	return value.String()
}

func putText(out []byte, text string) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	for _, letter := range []byte(text) {
		switch {
		case letter < ' ':
			out = append(out, '\\', 'u', '0', '0', hex[letter>>4], hex[letter&15])
		case letter == '"' || letter == '\\':
			out = append(out, '\\', letter)
		default:
			out = append(out, letter)
		}
	}
	return append(out, '"')
}
