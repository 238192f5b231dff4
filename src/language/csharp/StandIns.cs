// Compiled into every program, and never called by it. A lane points calls of Environment.Exit
// and Thread.Start here, as a call can only be redirected to what its own assembly names.
namespace Dissent
{
    using System;
    using System.Threading;

    static class StandIns
    {
        public static Action<int> OnExit;
        public static Action<Thread> OnStart;

        public static void Exit(int code) => OnExit(code);

        public static void Start(Thread thread) => OnStart(thread);
    }
}
