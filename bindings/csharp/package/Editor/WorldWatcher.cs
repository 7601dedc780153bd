using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;

namespace Parlour
{
    /// <summary>An importer can depend only on files that it knows of. This imports a world again when it gains one.</summary>
    sealed class WorldWatcher : AssetPostprocessor
    {
        static void OnPostprocessAllAssets(string[] imported, string[] deleted, string[] moved, string[] movedFrom)
        {
            var namesIn = new Dictionary<string, HashSet<string>>();
            foreach (string path in AssetDatabase.FindAssets("t:" + nameof(WorldAsset)).Select(guid => AssetDatabase.GUIDToAssetPath(guid)))
            {
                // What was just imported is as fresh as it can be, and importing it again would never end.
                if (imported.Contains(path)) continue;
                string folder = WorldFolder.Of(path);
                if (!namesIn.ContainsKey(folder)) namesIn[folder] = NamesIn(folder);
                var asset = AssetDatabase.LoadAssetAtPath<WorldAsset>(path);
                if (asset != null && !namesIn[folder].SetEquals(asset.Names)) AssetDatabase.ImportAsset(path, ImportAssetOptions.ForceUpdate);
            }
        }

        static HashSet<string> NamesIn(string folder)
        {
            try
            {
                return new HashSet<string>(WorldFolder.Read(folder).Keys);
            }
            catch (Exception refusal) when (refusal is ParlourException || refusal is DllNotFoundException)
            {
                // The importer says why.
                return new HashSet<string>();
            }
        }
    }
}
