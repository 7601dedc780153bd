#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Runtime.InteropServices;

namespace Parlour
{
    /// <summary>What an ink or a Yarn Spinner script may ask of a world, and do in it.</summary>
    public sealed partial class Script
    {
        readonly Func<World> world;
        readonly Dictionary<string, Delegate> functions = new Dictionary<string, Delegate>(), commands = new Dictionary<string, Delegate>();

        public Script(World world) : this(() => world) { }

        /// <summary>For a world that is replaced when a save is opened.</summary>
        public Script(Func<World> world)
        {
            this.world = world;
            Declare();
        }

        /// <summary>Each event that comes of what the script does.</summary>
        public event Action<WorldEvent>? Happened;

        /// <summary>Those that ask, by name.</summary>
        public IReadOnlyDictionary<string, Delegate> Functions => functions;

        /// <summary>Those that act, by name. Ink must not call these while it looks ahead.</summary>
        public IReadOnlyDictionary<string, Delegate> Commands => commands;

        /// <summary>Gives a bool, a float or a string, as both languages keep them, or null for a command.</summary>
        public object? Call(string function, params object[] arguments)
        {
            object? answer = world().CallFromScript(function, Array.ConvertAll(arguments, each => Convert.ToString(each, CultureInfo.InvariantCulture)));
            if (!commands.ContainsKey(function)) return answer is double number ? (float)number : answer;
            foreach (var happened in Json.List(answer, each => new WorldEvent(each))) Happened?.Invoke(happened);
            return null;
        }
    }

    public sealed partial class World
    {
        internal object? CallFromScript(string function, string[] arguments)
        {
            var texts = Array.ConvertAll(arguments, Marshal.StringToCoTaskMemUTF8);
            try
            {
                lock (handle)
                {
                    Native.Check(Native.parlour_call_from_script(handle, Native.Utf8(function), texts, (UIntPtr)texts.Length, out var answer));
                    return Native.Read(answer);
                }
            }
            finally
            {
                Array.ForEach(texts, Marshal.FreeCoTaskMem);
            }
        }
    }
}
