// Runs one unmodified program on many inputs: dotnet lane.dll PROGRAM
//
// src/lane/protocol.rs describes the messages. Descriptors 0 and 1 are files in memory, refilled
// and emptied between inputs. The program's statics are made anew for each input: in place where
// that is exact, which keeps the compiled code, and otherwise by loading the program again.
using System;
using System.Collections.Concurrent;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;
using System.Text;
using System.Threading;
using Microsoft.Win32.SafeHandles;

enum Status { Clean, Failed, Unsupported, Unknown, UsedChance = 1 << 8, RanAsTool = 1 << 9, Aborted = Failed | 6 << 24 }

static class Lane
{
    const int HeaderSize = 16, MaxOutput = 1 << 20;
    /// <summary>Streams that programs leave open hold descriptors until they are collected.</summary>
    const int RunsPerCollection = 128;

    static readonly SafeFileHandle stdin = Handle(0), stdout = Handle(1);
    static readonly Stream replies = new FileStream(Handle(4), FileAccess.Write, 0);
    static readonly byte[] record = new byte[HeaderSize + MaxOutput];
    static readonly ConcurrentQueue<Thread> threads = new();
    static readonly Thread mainThread = Thread.CurrentThread;
    static Status? status;
    static Status flags;
    static int printed, endings, runs;
    static long started;

    [DllImport("libc")]
    static extern long lseek(int descriptor, long offset, int whence);

    static SafeFileHandle Handle(int descriptor) => new(descriptor, ownsHandle: false);

    static void Main(string[] arguments)
    {
        var requests = new BinaryReader(new FileStream(Handle(3), FileAccess.Read));
        var image = new Image(File.ReadAllBytes(arguments[0]));
        Loaded program = null;
        flags = (image.UsesChance ? Status.UsedChance : 0) | (Tool.IsRunning ? Status.RanAsTool : 0);
        for (var header = requests.ReadBytes(8); header.Length == 8; header = requests.ReadBytes(8))
        {
            status = Status.Clean;
            for (int count = BitConverter.ToInt32(header); count > 0; count--)
            {
                byte[] input = requests.ReadBytes(requests.ReadInt32());
                if (status != Status.Clean) continue;
                if (!image.IsFaithful) Refuse();
                string[] given = [];
                if (Tool.IsRunning) (given, input) = Tool.SetOut(input);
                Begin(input);
                if (!image.CanReset) program?.Unload();
                if (!image.CanReset || program == null) program = new Loaded(image);
                Run(program, given);
                Reply();
            }
        }
    }

    static void Begin(byte[] input)
    {
        if (++runs % RunsPerCollection == 0) GC.Collect();
        (started, status, printed, endings) = (Stopwatch.GetTimestamp(), null, 0, 0);
        RandomAccess.Write(stdin, input, 0);
        RandomAccess.SetLength(stdin, input.Length);
        RandomAccess.SetLength(stdout, 0);
        if (lseek(0, 0, 0) != 0 || lseek(1, 0, 0) != 0) Refuse();
        var encoding = new UTF8Encoding(false);
        Console.SetIn(new StreamReader(Console.OpenStandardInput(), encoding, false, 4096));
        Console.SetOut(new StreamWriter(Console.OpenStandardOutput(), encoding, 256) { AutoFlush = true });
        Console.SetError(new StreamWriter(Stream.Null));
    }

    static void Run(Loaded program, string[] arguments)
    {
        Status outcome = Status.Unknown;
        try
        {
            outcome = OutcomeOf(program.Run(arguments));
        }
        catch (TargetInvocationException thrown) when (thrown.InnerException is not OutOfMemoryException)
        {
            outcome = Status.Aborted;
        }
        catch (Exception)
        {
            // Earlier runs share the heap, and an initialiser may have run that was never needed.
        }
        // A thread that a real exit would have stopped cannot be stopped here.
        if ((outcome != Status.Clean || status != null) && threads.Any(thread => thread.IsAlive)) Environment.Exit(0);
        while (threads.TryDequeue(out Thread thread)) thread.Join();
        End(outcome);
    }

    static Status OutcomeOf(int exitCode) =>
        (byte)exitCode == Tool.Success ? Status.Clean : Status.Failed | (Status)((byte)exitCode << 16);

    static void End(Status outcome)
    {
        if (status != null) return;
        int length = RandomAccess.Read(stdout, record.AsSpan(HeaderSize), 0);
        status = outcome == Status.Clean && length == MaxOutput ? Status.Unknown : outcome;
        printed = status == Status.Clean ? length : 0;
    }

    /// <summary>Stands in for Environment.Exit. What the program does while it unwinds is ignored.</summary>
    public static void Exit(int code)
    {
        End(OutcomeOf(code));
        // Only the first thread can be unwound, and only if it does not catch every attempt.
        if (Thread.CurrentThread != mainThread || ++endings > 100) Refuse();
        throw new OperationCanceledException();
    }

    /// <summary>Stands in for Thread.Start, as a process lasts as long as its threads.</summary>
    public static void Start(Thread thread)
    {
        thread.Start();
        threads.Enqueue(thread);
    }

    static void Reply()
    {
        long micros = (long)Stopwatch.GetElapsedTime(started).TotalMicroseconds;
        // The heap is sized to the memory limit, so there is no peak to report.
        int[] header = { (int)(status | flags), (int)Math.Min(micros, int.MaxValue), 0, printed };
        Buffer.BlockCopy(header, 0, record, 0, HeaderSize);
        replies.Write(record, 0, HeaderSize + printed);
    }

    static void Refuse()
    {
        (status, printed) = (Status.Unsupported, 0);
        Reply();
        Environment.Exit(0);
    }
}

/// <summary>One copy of the program, with its own statics.</summary>
sealed class Loaded
{
    readonly AssemblyLoadContext context;
    readonly MethodInfo main;
    readonly FieldInfo clockShift;
    readonly FieldInfo[] statics;
    readonly MethodBase[] initialisers;

    public Loaded(Image image)
    {
        context = new AssemblyLoadContext(null, isCollectible: !image.CanReset);
        Assembly assembly = context.LoadFromStream(new MemoryStream(image.Bytes));
        Type standIns = assembly.GetType("Dissent.StandIns");
        standIns.GetField("OnExit").SetValue(null, (Action<int>)Lane.Exit);
        standIns.GetField("OnStart").SetValue(null, (Action<Thread>)Lane.Start);
        clockShift = standIns.GetField("Shift");
        main = assembly.EntryPoint;
        Module module = assembly.ManifestModule;
        statics = image.CanReset ? image.Statics.Select(module.ResolveField).ToArray() : [];
        initialisers = image.CanReset ? image.Initialisers.Select(module.ResolveMethod).ToArray() : [];
    }

    public void Unload() => context.Unload();

    /// <summary>Returns the exit code.</summary>
    public unsafe int Run(string[] given)
    {
        clockShift.SetValue(null, TimeSpan.FromDays(10) * Random.Shared.NextDouble());
        // The runtime's own call comes first, lest it come in the middle of ours.
        foreach (MethodBase initialiser in initialisers)
        {
            RuntimeHelpers.RunClassConstructor(initialiser.DeclaringType.TypeHandle);
        }
        foreach (FieldInfo field in statics) field.SetValue(null, null);
        foreach (MethodBase initialiser in initialisers)
        {
            ((delegate*<void>)initialiser.MethodHandle.GetFunctionPointer())();
        }
        object[] arguments = main.GetParameters().Length == 0 ? null : [given];
        return main.Invoke(null, arguments) as int? ?? 0;
    }
}
