global using System;
global using System.Collections;
global using System.Collections.Generic;
global using System.Linq;
global using UnityEngine;
global using UnityEngine.Pool;
global using Object = UnityEngine.Object;
