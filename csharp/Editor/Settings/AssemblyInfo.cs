[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("StateBridge.Editor.Build")]
