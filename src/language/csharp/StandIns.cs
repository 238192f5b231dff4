// Compiled into every program, and never called by it. A lane points calls of the library's
// members with these names here, as a call can only be redirected to what its own assembly names.
namespace Dissent
{
    using System;
    using System.Threading;

    static class StandIns
    {
        public static Action<int> OnExit;
        public static Action<Thread> OnStart;
        /// <summary>How far the clock of this run is ahead, as a seed may be taken from it.</summary>
        public static TimeSpan Shift;

        public static void Environment_Exit(int code) => OnExit(code);

        public static void Thread_Start(Thread thread) => OnStart(thread);

        public static DateTime DateTime_get_Now() => DateTime.Now + Shift;

        public static DateTime DateTime_get_UtcNow() => DateTime.UtcNow + Shift;

        public static DateTimeOffset DateTimeOffset_get_Now() => DateTimeOffset.Now + Shift;

        public static DateTimeOffset DateTimeOffset_get_UtcNow() => DateTimeOffset.UtcNow + Shift;

        public static int Environment_get_TickCount() => (int)Environment_get_TickCount64();

        public static long Environment_get_TickCount64() => Environment.TickCount64 + (long)Shift.TotalMilliseconds;
    }
}
