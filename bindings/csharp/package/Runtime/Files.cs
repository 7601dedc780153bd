#nullable enable
using System;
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

        public void Dispose() => Handle.Dispose();

        Files With(Func<FilesHandle, int> add)
        {
            Native.Check(add(Handle));
            return this;
        }
    }
}
