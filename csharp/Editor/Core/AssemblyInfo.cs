[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("StateBridge.Editor.TestRunner")]
