#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Parlour
{
    /// <summary>A world's source. It can be disposed of as soon as the world is loaded.</summary>
    public sealed class Files : IDisposable
    {
        internal readonly FilesHandle Handle = Native.parlour_files_new();

        /// <summary>A sample, such as <c>village</c>.</summary>
        public static Files Sample(string name) => new Files().With(own => Native.parlour_files_add_sample(own, Native.Utf8(name)));

        /// <summary>The world in a folder on disk.</summary>
        public static Files Folder(string path) => new Files().With(own => Native.parlour_files_add_folder(own, Native.Utf8(path)));

        public Files Add(string name, byte[] contents) => With(own => Native.parlour_files_add(own, Native.Utf8(name), contents, (UIntPtr)contents.Length));

        public Files Add(string name, string text) => Add(name, Encoding.UTF8.GetBytes(text));

        /// <summary>A copy of each file, by name.</summary>
        public IReadOnlyDictionary<string, byte[]> Contents()
        {
            var all = new Dictionary<string, byte[]>();
            while (true)
            {
                Native.Check(Native.parlour_files_get(Handle, (UIntPtr)all.Count, out var name, out var contents, out var length));
                if (name == IntPtr.Zero) return all;
                var copy = new byte[(int)length];
                if (copy.Length > 0) Marshal.Copy(contents, copy, 0, copy.Length);
                all.Add(Marshal.PtrToStringUTF8(name), copy);
            }
        }

        /// <summary>All that <c>parlour check</c> would find, warnings too.</summary>
        public IReadOnlyList<Problem> Check()
        {
            Native.Check(Native.parlour_files_check(Handle, out var json));
            var problems = Json.List(Native.Read(json), each => new Problem(each));
            GC.KeepAlive(Handle);
            return problems;
        }

        public void Dispose() => Handle.Dispose();

        Files With(Func<FilesHandle, int> add)
        {
            Native.Check(add(Handle));
            return this;
        }
    }
}
