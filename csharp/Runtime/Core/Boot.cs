using UnityEngine;

namespace StateBridge.Runtime
{
    /// <summary>Starts the bridge with the game, and stops it with the game. No scene needs any set-up.</summary>
    internal static class Boot
    {
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        internal static void Start()
        {
            Application.quitting -= Stop;
            Application.quitting += Stop;
            if (!BuildSettings.AllowsBridge() || !Library.IsUsable())
            {
                SaveSwap.StopIfExpected();
                return;
            }
            if (!SaveSwap.Apply() || !Library.Check(Library.BeginPlay(DescribeGame())))
            {
                return;
            }
            if (Library.Check(Library.OpenPort(BuildSettings.PortRequest())))
            {
                // An unfocused game would run no frames, and so never hear that it is wanted.
                Application.runInBackground = true;
                LogCapture.Start();
                Registry.Attach(new RegistryRelay());
                FrameLoop.Start();
            }
        }

        internal static void Stop()
        {
            Application.quitting -= Stop;
            FrameLoop.Stop();
            LogCapture.Stop();
            Registry.Reset();
            if (Library.IsUsable())
            {
                Library.Check(Native.statebridge_end_play());
                if (!Application.isEditor)
                {
                    Library.Check(Native.statebridge_close_port());
                }
            }
        }

        internal static string DescribeGame()
        {
            return Json.Object(
                ("company", Application.companyName),
                ("product", Application.productName),
                ("game_version", Application.version),
                ("unity_version", Application.unityVersion),
                ("platform", Application.platform),
                ("persistent_data_path", Application.persistentDataPath));
        }
    }
}
