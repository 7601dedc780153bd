using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Parlour
{
    /// <summary>What a <c>.parlour</c> file is imported as: a copy of its whole world, which goes into a build like any asset.</summary>
    [PreferBinarySerialization]
    public sealed class WorldAsset : ScriptableObject
    {
        [Serializable]
        struct File
        {
            public string name;
            public byte[] contents;
        }

        [SerializeField, HideInInspector] File[] files = Array.Empty<File>();

        /// <summary>The world's files, by their paths from its folder.</summary>
        public IEnumerable<string> Names => files.Select(file => file.name);

        public static WorldAsset Of(IReadOnlyDictionary<string, byte[]> contents)
        {
            var asset = CreateInstance<WorldAsset>();
            asset.files = contents.Select(file => new File { name = file.Key, contents = file.Value }).ToArray();
            return asset;
        }

        /// <summary>Dispose of them when the world is loaded.</summary>
        public Files Open()
        {
            var opened = new Files();
            foreach (var file in files) opened.Add(file.name, file.contents);
            return opened;
        }
    }
}
