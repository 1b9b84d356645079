using System;
using System.IO;
using System.Security.Cryptography;
using UnityEditor.Build;
using UnityEngine;

namespace StateBridge.Editor
{
    /// <summary>What a project wants of its test builds. The token is kept apart, out of version control.</summary>
    [Serializable]
    internal sealed class BridgeSettings
    {
        internal const string TokenFile = "UserSettings/StateBridgeToken.txt";
        internal const string ScenarioFile = "ProjectSettings/StateBridgeScenario.json";

        private const string SettingsFile = "ProjectSettings/StateBridge.json";
        private const int Version = 1;

        public int version = Version;

        /// <summary>Whether a build opens its port with no launcher.</summary>
        public bool openPort;

        /// <summary>Whether it listens on every network, not on loopback alone.</summary>
        public bool allowNetwork;

        internal static BridgeSettings Load()
        {
            var settings = File.Exists(SettingsFile) ? Read() : new BridgeSettings();
            return settings?.version == Version
                ? settings
                : throw new BuildFailedException($"StateBridge: {SettingsFile} does not have version {Version}, which this package reads");
        }

        internal void Save() => File.WriteAllText(SettingsFile, JsonUtility.ToJson(this, true) + "\n");

        /// <summary>That of the environment, or else this checkout's own, which is made on first use.</summary>
        internal static string Token()
        {
            var given = Environment.GetEnvironmentVariable("STATEBRIDGE_TOKEN");
            if (!string.IsNullOrWhiteSpace(given))
            {
                return given.Trim();
            }
            if (!File.Exists(TokenFile))
            {
                var bytes = new byte[32];
                using var random = RandomNumberGenerator.Create();
                random.GetBytes(bytes);
                Directory.CreateDirectory(Path.GetDirectoryName(TokenFile));
                File.WriteAllText(TokenFile, BitConverter.ToString(bytes).Replace("-", "") + "\n");
            }
            return File.ReadAllText(TokenFile).Trim();
        }

        private static BridgeSettings Read()
        {
            try
            {
                return JsonUtility.FromJson<BridgeSettings>(File.ReadAllText(SettingsFile));
            }
            catch (ArgumentException error)
            {
                throw new BuildFailedException($"StateBridge: cannot read {SettingsFile}: {error.Message}");
            }
        }
    }
}
