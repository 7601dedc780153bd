#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Parlour
{
    /// <summary>A running world. Any thread may use it; calls take turns.</summary>
    public sealed partial class World : IDisposable
    {
        readonly WorldHandle handle;

        World(WorldHandle handle) => this.handle = handle;

        /// <summary>Starts a game, or goes on from a save, even if the source has been edited since.</summary>
        public World(Files files, ulong seed = 1, uint cast = 0, string[]? without = null, string? locale = null, bool skipInvalid = false, byte[]? save = null, IReadOnlyDictionary<string, string>? set = null, ushort threads = 1)
        {
            var options = new Native.Options { Seed = seed, Cast = cast, SkipInvalid = (byte)(skipInvalid ? 1 : 0), Threads = threads };
            try
            {
                options.Locale = Marshal.StringToCoTaskMemUTF8(locale ?? "");
                options.Without = Marshal.StringToCoTaskMemUTF8(string.Join(",", without ?? Array.Empty<string>()));
                var lines = "";
                foreach (var own in set ?? new Dictionary<string, string>()) lines += $"{own.Key}={own.Value}\n";
                options.Set = Marshal.StringToCoTaskMemUTF8(lines);
                Native.Check(save == null
                    ? Native.parlour_load(files.Handle, ref options, out handle)
                    : Native.parlour_restore(files.Handle, ref options, save, (UIntPtr)save.Length, out handle));
            }
            finally
            {
                Marshal.FreeCoTaskMem(options.Locale);
                Marshal.FreeCoTaskMem(options.Without);
                Marshal.FreeCoTaskMem(options.Set);
            }
        }

        /// <summary>The source's warnings.</summary>
        public IReadOnlyList<Problem> Problems() => Json.List(Note("problems"), own => new Problem(own));

        /// <summary>What had to change when a save was last opened, or the source reloaded.</summary>
        public Migration? Migration() => Note("migration") is object own ? new Migration(own) : null;

        /// <summary>Plays some steps, and gives no events.</summary>
        public void Advance(int steps)
        {
            lock (handle) for (int step = 0; step < steps; step++) Native.Check(Native.parlour_step(handle, IntPtr.Zero));
        }

        /// <summary>An x and a y for everyone, in the order of <c>Characters</c>. Pass the last frame's array to have it used again.</summary>
        public int[] Positions(int[]? spare = null)
        {
            lock (handle)
            {
                Native.Check(Native.parlour_positions(handle, out var cells, out var count));
                var copy = spare?.Length == 2 * (int)count ? spare : new int[2 * (int)count];
                Marshal.Copy(cells, copy, 0, copy.Length);
                return copy;
            }
        }

        /// <summary>The game as bytes, which open in any language.</summary>
        public byte[] Save()
        {
            lock (handle)
            {
                Native.Check(Native.parlour_save(handle, out var save, out var length));
                var copy = new byte[(int)length];
                Marshal.Copy(save, copy, 0, copy.Length);
                return copy;
            }
        }

        /// <summary>A copy that goes its own way.</summary>
        public World Fork()
        {
            lock (handle)
            {
                Native.Check(Native.parlour_fork(handle, out var fork));
                return new World(fork);
            }
        }

        /// <summary>Goes on with edited source. If that has errors, the world is as it was.</summary>
        public void Reload(Files files)
        {
            lock (handle) Native.Check(Native.parlour_reload(handle, files.Handle));
        }

        public void Dispose()
        {
            lock (handle) handle.Dispose();
        }

        object? Note(string name)
        {
            lock (handle)
            {
                Native.Check(Native.parlour_notes(handle, out var json));
                return Json.Field(Native.Read(json), name);
            }
        }

        object? Call(string key, string tag, Dictionary<string, object?> fields)
        {
            fields[key] = tag;
            lock (handle)
            {
                Native.Check(Native.parlour_request(handle, Native.Utf8(Json.Write(fields)), out var json));
                object? answer = Native.Read(json);
                return Json.Field(answer, "error") == null ? Json.Field(answer, "ok") : throw new ParlourException(answer);
            }
        }
    }
}
