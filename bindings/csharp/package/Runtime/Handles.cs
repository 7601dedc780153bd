#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Parlour
{
    /// <summary>An event without its words. Whatever is absent is 0.</summary>
    public readonly struct Brief
    {
        internal const int Columns = 7;

        public readonly long Id, Step;
        /// <summary>The <c>NameCode</c> of its kind, and of its exchange, trigger, goal, action, norm or label.</summary>
        public readonly long Kind, Name;
        /// <summary>Each is a <c>PersonHandle</c>.</summary>
        public readonly long Actor, Target;
        /// <summary>How an exchange was answered.</summary>
        public readonly bool? Accepted;

        // Mono 6 cannot index a ReadOnlySpan from a library built against .NET Standard.
        internal Brief(long[] rows, int at)
        {
            (Id, Step, Kind, Name) = (rows[at], rows[at + 1], rows[at + 2], rows[at + 3]);
            (Actor, Target) = (rows[at + 4], rows[at + 5]);
            Accepted = rows[at + 6] == 0 ? (bool?)null : rows[at + 6] > 0;
        }
    }

    // The fast door: none of these makes garbage or JSON.
    public sealed partial class World
    {
        long[] rows = Array.Empty<long>();
        Brief[] briefs = Array.Empty<Brief>();

        /// <summary>Plays a step, and gives the events that the game has subscribed to. The next call overwrites them.</summary>
        public ArraySegment<Brief> Tick()
        {
            lock (handle)
            {
                Native.Check(Native.parlour_tick(handle, out var items, out var given));
                int count = (int)given;
                if (briefs.Length < count) (briefs, rows) = (new Brief[2 * count], new long[2 * count * Brief.Columns]);
                if (count > 0) Marshal.Copy(items, rows, 0, count * Brief.Columns);
                for (int at = 0; at < count; at++) briefs[at] = new Brief(rows, at * Brief.Columns);
                return new ArraySegment<Brief>(briefs, 0, count);
            }
        }

        /// <summary>A fact of one person, or between two. True is 1, false is 0, and unset is NaN.</summary>
        public double ReadFact(long fact, long first, long second = 0)
        {
            lock (handle)
            {
                Native.Check(Native.parlour_read_fact(handle, fact, first, second, out double value));
                return value;
            }
        }

        /// <summary>Reads some conditions once, such as <c>liking(x, y) > 0.3</c>. Prepare them again after a reload.</summary>
        public long Prepare(string conditions)
        {
            lock (handle)
            {
                Native.Check(Native.parlour_prepare(handle, Native.Utf8(conditions), out long prepared));
                return prepared;
            }
        }

        /// <summary>Whether prepared conditions hold. Give a handle for each of x, y and z that they have.</summary>
        public bool Test(long prepared, long x = 0, long y = 0, long z = 0)
        {
            lock (handle)
            {
                Native.Check(Native.parlour_test(handle, prepared, x, y, z, out byte holds));
                return holds != 0;
            }
        }

        /// <summary>Says where some people are. The coordinates are an x and then a y for each.</summary>
        public void MovePeople(long[] people, double[] coordinates)
        {
            if (coordinates.Length != 2 * people.Length) throw new ArgumentException("there must be an x and a y for each person", nameof(coordinates));
            lock (handle) Native.Check(Native.parlour_move_people(handle, people, coordinates, (UIntPtr)people.Length));
        }
    }
}
