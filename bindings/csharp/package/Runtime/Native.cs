#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Parlour
{
    sealed class FilesHandle : SafeHandle
    {
        public FilesHandle() : base(IntPtr.Zero, true) { }
        public override bool IsInvalid => handle == IntPtr.Zero;
        protected override bool ReleaseHandle() { Native.parlour_files_free(handle); return true; }
    }

    sealed class WorldHandle : SafeHandle
    {
        public WorldHandle() : base(IntPtr.Zero, true) { }
        public override bool IsInvalid => handle == IntPtr.Zero;
        protected override bool ReleaseHandle() { Native.parlour_free(handle); return true; }
    }

    /// <summary>The C interface, whose header has the rules of ownership.</summary>
    static class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "parlour_c";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        [StructLayout(LayoutKind.Sequential)]
        public struct Options
        {
            public ulong Seed;
            public IntPtr Locale, Without, Set;
            public uint Cast;
            public byte SkipInvalid;
            public ushort Threads;
        }

        [DllImport(Library, CallingConvention = C)] static extern IntPtr parlour_error_json();
        [DllImport(Library, CallingConvention = C)] public static extern FilesHandle parlour_files_new();
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_files_add(FilesHandle files, byte[] name, byte[] contents, UIntPtr length);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_files_add_sample(FilesHandle files, byte[] name);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_files_add_folder(FilesHandle files, byte[] path);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_files_get(FilesHandle files, UIntPtr index, out IntPtr name, out IntPtr contents, out UIntPtr length);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_files_check(FilesHandle files, out IntPtr json);
        [DllImport(Library, CallingConvention = C)] public static extern void parlour_files_free(IntPtr files);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_load(FilesHandle files, ref Options options, out WorldHandle world);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_restore(FilesHandle files, ref Options options, byte[] save, UIntPtr length, out WorldHandle world);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_reload(WorldHandle world, FilesHandle files);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_fork(WorldHandle world, out WorldHandle fork);
        [DllImport(Library, CallingConvention = C)] public static extern void parlour_free(IntPtr world);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_save(WorldHandle world, out IntPtr save, out UIntPtr length);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_notes(WorldHandle world, out IntPtr json);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_request(WorldHandle world, byte[] request, out IntPtr answer);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_call_from_script(WorldHandle world, byte[] function, IntPtr[] arguments, UIntPtr count, out IntPtr answer);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_step(WorldHandle world, IntPtr events);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_positions(WorldHandle world, out IntPtr cells, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_tick(WorldHandle world, out IntPtr items, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_read_fact(WorldHandle world, long fact, long first, long second, out double value);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_prepare(WorldHandle world, byte[] conditions, out long prepared);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_test(WorldHandle world, long prepared, long x, long y, long z, out byte holds);
        [DllImport(Library, CallingConvention = C)] public static extern int parlour_move_people(WorldHandle world, long[] people, double[] coordinates, UIntPtr count);

        public static byte[] Utf8(string text) => Encoding.UTF8.GetBytes((text ?? throw new ArgumentNullException(nameof(text))) + "\0");

        public static object? Read(IntPtr json) => Json.Read(Marshal.PtrToStringUTF8(json));

        public static void Check(int status)
        {
            if (status != 0) throw new ParlourException(Read(parlour_error_json()));
        }
    }
}
