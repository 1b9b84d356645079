using System;
using System.IO;
using UnityEngine;

namespace StateBridge.Samples.Tutorial
{
    /// <summary>The contents of MyGame.db, which is read at boot and written as the game ends.</summary>
    [Serializable]
    public sealed class Progress
    {
        public int version = 1;
        public bool tutorialFinished;
        public int coins = 500;
        public int power = 10;

        static string FilePath => Path.Combine(Application.persistentDataPath, "MyGame.db");

        public static Progress Load() =>
            File.Exists(FilePath) ? JsonUtility.FromJson<Progress>(File.ReadAllText(FilePath)) : new Progress();

        public void Save() => File.WriteAllText(FilePath, JsonUtility.ToJson(this));
    }
}
