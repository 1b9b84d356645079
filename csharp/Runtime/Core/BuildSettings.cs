using System;
using System.IO;
using System.IO.Compression;
using UnityEngine;

namespace StateBridge.Runtime
{
    /// <summary>What was decided when the player was built.</summary>
    internal static class BuildSettings
    {
        private const string FileName = "statebridge.json";
        private const string Nothing = "{}";
        private const string ArchivePrefix = "jar:file://";

        /// <summary>False in a release build that was not opted in, however it got past the build's own check.</summary>
        internal static bool AllowsBridge()
        {
#if !STATEBRIDGE_IN_RELEASE
            if (!Debug.isDebugBuild)
            {
                Library.Warn("the bridge is off, because this is no development build and STATEBRIDGE_IN_RELEASE is not set");
                return false;
            }
#endif
            return true;
        }

        /// <summary>The JSON for <c>statebridge_open_port</c>, which the build put among the streaming assets.</summary>
        internal static string PortRequest()
        {
            var folder = Application.streamingAssetsPath;
            try
            {
                if (folder.StartsWith(ArchivePrefix, StringComparison.Ordinal))
                {
                    return ReadFromArchive(folder.Substring(ArchivePrefix.Length));
                }
                var file = Path.Combine(folder, FileName);
                return File.Exists(file) ? File.ReadAllText(file) : Nothing;
            }
            catch (Exception error)
            {
                Library.Warn($"cannot read {FileName} in {folder}: {error.Message}");
                return Nothing;
            }
        }

        /// <summary>Android leaves them in the APK, as <c>base.apk!/assets</c>. A web request could not finish this early.</summary>
        private static string ReadFromArchive(string place)
        {
            var mark = place.LastIndexOf("!/", StringComparison.Ordinal);
            using var file = File.OpenRead(place.Substring(0, mark));
            using var archive = new ZipArchive(file, ZipArchiveMode.Read);
            var entry = archive.GetEntry(place.Substring(mark + 2).TrimEnd('/') + "/" + FileName);
            if (entry == null)
            {
                return Nothing;
            }
            using var reader = new StreamReader(entry.Open());
            return reader.ReadToEnd();
        }
    }
}
