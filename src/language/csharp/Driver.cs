// Calls a function-style C# solution. It is compiled with the solution, whose own types would
// hide those of the same names unless the `using` lines stood inside the namespace.
namespace Dissent
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.IO;
    using System.Reflection;
    using System.Text;

    /// <summary>A method or a constructor, and the types that input.spec gives it.</summary>
    sealed class Call
    {
        public string Name;
        /// <summary>Tells it from its overloads, which are counted in the source's order.</summary>
        public int Overload;
        /// <summary>Each is a type and a name, and "cycle" for a list that may end in one.</summary>
        public string[] Arguments;
        /// <summary>Empty if there is no result, and after "@" for a prefix.</summary>
        public string Result;
        /// <summary>The place of the argument that holds the result, or -1.</summary>
        public int Changed;
    }

    /// <summary>It has no static state, so a lane need not reset it.</summary>
    sealed class Driver
    {
        internal const BindingFlags Members = BindingFlags.Public | BindingFlags.NonPublic
            | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

        readonly Reader reader = new Reader();
        readonly StringBuilder frame = new StringBuilder();
        Type owner;

        /// <summary>With operations, <c>first</c> is their constructor.</summary>
        public static void Serve(string className, Call first, params Call[] operations)
        {
            var driver = new Driver { owner = typeof(Driver).Assembly.GetType(className, true) };
            using (Stream output = Console.OpenStandardOutput())
            {
                for (int calls = driver.reader.Count(); calls > 0; calls--)
                {
                    driver.reader.Made.Clear();
                    driver.frame.Clear().Append("\u001edissent:");
                    if (operations.Length == 0) driver.Answer(first, driver.Find(first), null);
                    else driver.Operate(first, operations);
                    output.Write(Encoding.UTF8.GetBytes(driver.frame.Append('\n').ToString()));
                }
            }
        }

        /// <summary>Ends the program with a plain message. Its result is only there to be thrown.</summary>
        internal static Exception Fail(string message)
        {
            Console.Error.WriteLine("dissent: " + message);
            Environment.Exit(1);
            return null;
        }

        MethodBase Find(Call call)
        {
            var found = new List<MethodBase>();
            foreach (MemberInfo member in owner.GetMember(call.Name, Members))
            {
                if (member is MethodBase method) found.Add(method);
            }
            found.Sort((a, b) => a.MetadataToken - b.MetadataToken);
            return found[call.Overload];
        }

        object[] Arguments(Call call, MethodBase method)
        {
            ParameterInfo[] parameters = method.GetParameters();
            var values = new object[parameters.Length];
            for (int i = 0; i < values.Length; i++)
            {
                values[i] = i < call.Arguments.Length
                    ? reader.Argument(call.Arguments[i], parameters[i].ParameterType)
                    : Type.Missing;
            }
            return values;
        }

        void Answer(Call call, MethodBase method, object target)
        {
            object[] values = Arguments(call, method);
            if (target == null && !method.IsStatic) target = Activator.CreateInstance(owner, true);
            object result = method.Invoke(target, BindingFlags.DoNotWrapExceptions, null, values, null);
            object printed = call.Changed < 0 ? result : values[call.Changed];
            if (call.Result.StartsWith('@')) frame.Append("@prefix ").Append(result).Append(' ');
            if (call.Result == "") frame.Append("null");
            else if (call.Result.Contains(':')) Table.Put(frame, printed, call.Result, reader.Given);
            else Printer.Put(frame, printed, call.Result.TrimStart('@'));
        }

        void Operate(Call constructor, Call[] operations)
        {
            var make = (ConstructorInfo)Find(constructor);
            object target = make.Invoke(BindingFlags.DoNotWrapExceptions, null, Arguments(constructor, make), null);
            MethodBase[] methods = Array.ConvertAll(operations, Find);
            frame.Append("[null");
            for (int count = reader.Count(); count > 0; count--)
            {
                int index = reader.Count();
                frame.Append(',');
                Answer(operations[index], methods[index], target);
            }
            frame.Append(']');
        }

        /// <summary>A node's field, or the one behind its property, in any letter case.</summary>
        internal static FieldInfo Field(Type node, string name)
        {
            const BindingFlags Any = Members | BindingFlags.IgnoreCase;
            return node.GetField(name, Any) ?? node.GetField("<" + name + ">k__BackingField", Any)
                ?? throw Fail(node.Name + " has no field " + name);
        }
    }

    sealed class Reader
    {
        /// <summary>The nodes of this call's lists and trees, and of its last table.</summary>
        public readonly List<object> Made = new List<object>();
        public object[] Given = Array.Empty<object>();
        readonly byte[] input;
        int next;
        /// <summary>The argument that is being read.</summary>
        string name;

        public Reader()
        {
            var all = new MemoryStream();
            using (Stream stream = Console.OpenStandardInput()) stream.CopyTo(all);
            input = all.ToArray();
        }

        string Take(int length)
        {
            next += length + 1;
            return Encoding.UTF8.GetString(input, next - length - 1, length);
        }

        string Line() => Take(Array.IndexOf(input, (byte)'\n', next) - next);

        public int Count() => int.Parse(Line());

        public object Argument(string declaration, Type type)
        {
            string[] words = declaration.Split(' ');
            name = words[1];
            object value = Read(words[0], type.IsByRef ? type.GetElementType() : type);
            if (words.Length > 2) CloseCycle(value, Count());
            return value;
        }

        static void CloseCycle(object head, int place)
        {
            if (place < 0) return;
            FieldInfo link = Driver.Field(head.GetType(), "next");
            var nodes = new List<object>();
            for (object node = head; node != null; node = link.GetValue(node)) nodes.Add(node);
            link.SetValue(nodes[^1], nodes[place]);
        }

        Exception Misfit(string what, Type type) =>
            Driver.Fail($"`{name}` has {what}, which does not fit its parameter's {type.Name}");

        public object Read(string kind, Type type)
        {
            if (kind == "node") return Made[Count()];
            if (kind.Contains(':')) return (Given = Table.Read(this, kind, type)).Length > 0 ? Given[0] : null;
            if (kind == "string") return FitText(Take(Count()), type);
            if (kind == "linked") return ReadNodes(type, "next");
            if (kind == "binary") return ReadNodes(type, "left", "right");
            if (!kind.EndsWith(']')) return FitNumber(Line(), type);
            string itemKind = kind.Substring(0, kind.Length - 2);
            return MakeList(Count(), type, (_, itemType) => Read(itemKind, itemType));
        }

        object ReadNodes(Type type, params string[] links)
        {
            FieldInfo value = Driver.Field(type, "val");
            FieldInfo[] fields = Array.ConvertAll(links, link => Driver.Field(type, link));
            var nodes = new List<object>();
            for (int i = 0, count = Count(); i < count; i++)
            {
                string digits = Line();
                if (digits == "null") continue;
                object node = System.Runtime.CompilerServices.RuntimeHelpers.GetUninitializedObject(type);
                value.SetValue(node, FitNumber(digits, value.FieldType));
                if (i > 0) fields[(i - 1) % fields.Length].SetValue(nodes[(i - 1) / fields.Length], node);
                nodes.Add(node);
            }
            Made.AddRange(nodes);
            return nodes.Count > 0 ? nodes[0] : null;
        }

        public object MakeList(int length, Type type, Func<int, Type, object> item)
        {
            if (!type.IsSZArray && type.GenericTypeArguments.Length != 1) throw Misfit("a list", type);
            Type itemType = type.GetElementType() ?? type.GenericTypeArguments[0];
            Array items = Array.CreateInstance(itemType, length);
            for (int i = 0; i < length; i++) items.SetValue(item(i, itemType), i);
            if (type.IsArray) return items;
            return Activator.CreateInstance(
                type.IsInterface ? typeof(List<>).MakeGenericType(itemType) : type, new object[] { items });
        }

        object FitText(string text, Type type)
        {
            if (type == typeof(string)) return text;
            if (type != typeof(char))
            {
                return MakeList(text.Length, type, (i, itemType) => FitText(text.Substring(i, 1), itemType));
            }
            return text.Length == 1 ? text[0] : throw Misfit("the length " + text.Length, type);
        }

        object FitNumber(string digits, Type type)
        {
            if (type == typeof(int) && int.TryParse(digits, out int small)) return small;
            if (type == typeof(bool) && (digits == "0" || digits == "1")) return digits == "1";
            try
            {
                return type == typeof(char) ? throw new FormatException() : Convert.ChangeType(digits, type);
            }
            catch (SystemException)
            {
                throw Misfit("the value " + digits, type);
            }
        }
    }

    static class Printer
    {
        /// <summary>Writes a result as LeetCode does, and refuses one of another type than <c>kind</c>.</summary>
        public static void Put(StringBuilder frame, object value, string kind)
        {
            bool isWhole = value is int || value is long || value is uint || value is ulong
                || value is short || value is ushort || value is byte || value is sbyte;
            if (kind == "node" && value == null) frame.Append("null");
            else if (kind == "node") Put(frame, Driver.Field(value.GetType(), "val").GetValue(value), "long");
            else if (kind == "linked") PutNodes(frame, value, "next");
            else if (kind == "binary") PutNodes(frame, value, "left", "right");
            else if (kind.EndsWith(']') && value is IEnumerable items) PutList(frame, items, kind);
            else if (kind == "string" && value is char letter) PutText(frame, new[] { letter });
            else if (kind == "string" && value is IEnumerable<char> text) PutText(frame, text);
            else if (kind == "bool" && value is bool truth) frame.Append(truth ? "true" : "false");
            else if ((kind == "int" || kind == "long") && isWhole) frame.Append(value);
            else if (kind == "double" && (isWhole || value is double || value is float || value is decimal))
            {
                double number = Convert.ToDouble(value);
                if (!double.IsFinite(number)) throw Driver.Fail("the function returned " + number);
                string digits = number.ToString("R").Replace('E', 'e');
                frame.Append(digits).Append(digits.Contains('.') || digits.Contains('e') ? "" : ".0");
            }
            else throw Driver.Fail($"the function gave {value?.GetType().Name ?? "null"} where input.spec expects {kind}");
        }

        static void PutList(StringBuilder frame, IEnumerable items, string kind)
        {
            string separator = "", itemKind = kind.Substring(0, kind.Length - 2);
            frame.Append('[');
            foreach (object item in items)
            {
                Put(frame.Append(separator), item, itemKind);
                separator = ",";
            }
            frame.Append(']');
        }

        /// <summary>A list or a tree in level order, without the nulls at its end.</summary>
        static void PutNodes(StringBuilder frame, object root, params string[] links)
        {
            int end = frame.Append('[').Length;
            // A tree may share a subtree, so only a path longer than the nodes are many is a cycle.
            var seen = new HashSet<object>(ReferenceEqualityComparer.Instance);
            var level = new List<object> { root };
            for (int depth = 0; level.Count > 0; depth++)
            {
                if (depth > seen.Count) throw Driver.Fail("the function's result has a cycle");
                var below = new List<object>();
                foreach (object node in level)
                {
                    frame.Append(depth > 0 ? "," : "").Append(node == null ? "null" : "");
                    if (node == null) continue;
                    seen.Add(node);
                    Put(frame, Driver.Field(node.GetType(), "val").GetValue(node), "long");
                    end = frame.Length;
                    foreach (string link in links) below.Add(Driver.Field(node.GetType(), link).GetValue(node));
                }
                level = below;
            }
            frame.Length = end;
            frame.Append(']');
        }

        static void PutText(StringBuilder frame, IEnumerable<char> text)
        {
            frame.Append('"');
            foreach (char letter in text)
            {
                if (letter < ' ') frame.Append("\\u").Append(((int)letter).ToString("x4"));
                else frame.Append(letter == '"' || letter == '\\' ? "\\" : "").Append(letter);
            }
            frame.Append('"');
        }
    }
}
