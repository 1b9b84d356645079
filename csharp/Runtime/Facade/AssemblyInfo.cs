[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("StateBridge.Runtime")]
