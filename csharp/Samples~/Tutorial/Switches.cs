using System;
using System.Globalization;

namespace StateBridge.Samples.Tutorial
{
    /// <summary>A fault planted on request, to see what a test makes of it.</summary>
    public enum Bug
    {
        None,

        /// <summary>Equipping gear throws, and the game carries on as if it had not.</summary>
        Exception,

        /// <summary>The rescue dialog never closes, and nothing else can be reached.</summary>
        StuckDialog,

        /// <summary>The button that accepts the terms lies beyond the bottom of the screen.</summary>
        OffScreen,
    }

    /// <summary>Reads <c>--seed</c> and <c>--bug</c>, or else TUTORIAL_SEED and TUTORIAL_BUG.</summary>
    internal static class Switches
    {
        public static int Seed() => Read("--seed", "TUTORIAL_SEED") switch
        {
            null or "" => new Random().Next(1_000_000),
            var text when int.TryParse(text, NumberStyles.Integer, CultureInfo.InvariantCulture, out var seed) => seed,
            var text => throw new ArgumentException($"The seed must be a whole number, not \"{text}\"."),
        };

        public static Bug PlantedBug() => Read("--bug", "TUTORIAL_BUG") switch
        {
            null or "" => Bug.None,
            "exception" => Bug.Exception,
            "stuck_dialog" => Bug.StuckDialog,
            "off_screen" => Bug.OffScreen,
            var text => throw new ArgumentException($"There is no bug \"{text}\": use exception, stuck_dialog or off_screen."),
        };

        static string Read(string flag, string variable)
        {
            var arguments = Environment.GetCommandLineArgs();
            var index = Array.LastIndexOf(arguments, flag);
            if (index < 0)
            {
                return Environment.GetEnvironmentVariable(variable);
            }
            return index + 1 < arguments.Length ? arguments[index + 1] : throw new ArgumentException($"{flag} needs a value.");
        }
    }
}
