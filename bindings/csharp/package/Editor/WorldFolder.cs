using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;

namespace Parlour
{
    /// <summary>Finds and reads the world that a file is part of. Paths are Unity's own, such as <c>Assets/Town/town.parlour</c>.</summary>
    static class WorldFolder
    {
        /// <summary>The highest folder above a file that has source in it, and at least its own. A compiled program is a world by itself.</summary>
        public static string Of(string file)
        {
            if (IsCompiled(file)) return file;
            string world = Above(file);
            for (string folder = Above(world); folder != ""; folder = Above(folder))
            {
                string onDisk = FileUtil.GetPhysicalPath(folder);
                if (Directory.Exists(onDisk) && Directory.EnumerateFiles(onDisk).Any(IsSource)) world = folder;
            }
            return world;
        }

        public static IReadOnlyDictionary<string, byte[]> Read(string folder)
        {
            using var files = Files.Folder(FileUtil.GetPhysicalPath(folder));
            return files.Contents();
        }

        /// <summary>A world may name a table or a map outside its folder, with <c>..</c>, which Unity does not take.</summary>
        public static string PathOf(string folder, string name)
        {
            if (IsCompiled(folder)) folder = Above(folder);
            foreach (string part in name.Split('/'))
            {
                if (part == "..") folder = Above(folder);
                else if (part != ".") folder += "/" + part;
            }
            return folder;
        }

        static bool IsSource(string file) => file.EndsWith(".parlour", StringComparison.OrdinalIgnoreCase);

        static bool IsCompiled(string file) => file.EndsWith(".parlourc", StringComparison.OrdinalIgnoreCase);

        static string Above(string path) => path.Substring(0, Math.Max(0, path.LastIndexOf('/')));
    }
}
