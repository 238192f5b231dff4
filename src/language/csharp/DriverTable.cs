namespace Dissent
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Reflection;
    using System.Text;

    /// <summary>LeetCode's Node as a table, by a description such as random:copy:#val:>next:>random.</summary>
    static class Table
    {
        /// <summary>The nodes, of which the first is the argument.</summary>
        public static object[] Read(Reader reader, string kind, Type type)
        {
            var nodes = new object[reader.Count()];
            for (int i = 0; i < nodes.Length; i++)
            {
                nodes[i] = System.Runtime.CompilerServices.RuntimeHelpers.GetUninitializedObject(type);
            }
            object Link() => reader.Count() is int place && place >= 0 ? nodes[place] : null;
            string[] parts = kind.Split(':');
            foreach (object node in nodes)
            {
                for (int part = 2; part < parts.Length; part++)
                {
                    FieldInfo field = Driver.Field(type, parts[part].Substring(1));
                    field.SetValue(node, parts[part][0] switch
                    {
                        '*' => reader.MakeList(reader.Count(), field.FieldType, (_, _) => Link()),
                        '>' => Link(),
                        _ => reader.Read("long", field.FieldType),
                    });
                }
            }
            return nodes;
        }

        public static void Put(StringBuilder frame, object root, string kind, object[] given)
        {
            string[] parts = kind.Split(':');
            var nodes = new List<object>();
            var places = new Dictionary<object, int>(ReferenceEqualityComparer.Instance);
            int PlaceOf(object node)
            {
                if (node == null) return -1;
                if (places.TryAdd(node, nodes.Count)) nodes.Add(node);
                return places[node];
            }
            for (int i = 0; parts[1] == "copy" && i < given.Length; i++) PlaceOf(given[i]);
            frame.Append('@').Append(parts[0]).Append(' ').Append(nodes.Count).Append(' ').Append(PlaceOf(root));
            for (int i = 0; i < nodes.Count; i++)
            {
                for (int part = 2; part < parts.Length; part++)
                {
                    object value = Driver.Field(nodes[i].GetType(), parts[part].Substring(1)).GetValue(nodes[i]);
                    frame.Append(' ');
                    if (parts[part][0] == '>') frame.Append(PlaceOf(value));
                    else if (parts[part][0] != '*') frame.Append(Convert.ToInt64(value));
                    else
                    {
                        var links = (ICollection)value ?? Array.Empty<object>();
                        frame.Append(links.Count);
                        foreach (object link in links) frame.Append(' ').Append(PlaceOf(link));
                    }
                }
            }
        }
    }
}
