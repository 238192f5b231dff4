using System;
using System.IO;
using System.Text;

/// <summary>
/// What a checker, validator or generator is given; src/lane/tool.rs describes its calls. Its files
/// are real ones, in a working folder that is emptied between runs.
/// </summary>
static class Tool
{
    static readonly string setting = Environment.GetEnvironmentVariable("DISSENT_TOOL");
    public static readonly bool IsRunning = setting != null;
    /// <summary>The exit code of a clean run.</summary>
    public static readonly int Success = int.Parse(setting ?? "0");

    /// <summary>Writes the files of a call, and returns the rest of it.</summary>
    public static (string[] Arguments, byte[] Stdin) SetOut(byte[] call)
    {
        var rest = new BinaryReader(new MemoryStream(call));
        byte[] Text() => rest.ReadBytes(rest.ReadInt32());
        string Word() => Encoding.UTF8.GetString(Text())[..^1];

        foreach (string leftOver in Directory.GetFiles(".")) File.Delete(leftOver);
        var arguments = new string[rest.ReadInt32()];
        for (int i = 0; i < arguments.Length; i++) arguments[i] = Word();
        for (int left = rest.ReadInt32(); left > 0; left--) File.WriteAllBytes(Word(), Text());
        return (arguments, Text());
    }
}
