using System.Collections.Generic;
using UnityEngine;
using UnityEngine.EventSystems;

namespace StateBridge.Runtime
{
    /// <summary>Where things are on the screen.</summary>
    internal static class Projection
    {
        private static readonly List<Renderer> Renderers = new List<Renderer>();

        /// <summary>The camera is null for a canvas that is drawn straight onto the screen. False if none draws it.</summary>
        internal static bool TryFindCamera(Canvas canvas, out Camera camera)
        {
            camera = null;
            var root = canvas ? canvas.rootCanvas : null;
            if (!root || root.renderMode == RenderMode.ScreenSpaceOverlay)
            {
                return root;
            }
            var own = root.worldCamera;
            if (!own && root.renderMode == RenderMode.ScreenSpaceCamera)
            {
                return true;
            }
            camera = own ? own : Camera.main;
            return camera && camera.isActiveAndEnabled;
        }

        /// <summary>Reports a rectangle's corners, unless its middle is behind the camera or too far from it.</summary>
        internal static void Report(FactWriter facts, SbFactKind kind, Node node, RectTransform area, Vector4 padding, Camera camera)
        {
            var rect = area.rect;
            rect = Rect.MinMaxRect(rect.xMin + padding.x, rect.yMin + padding.y, rect.xMax - padding.z, rect.yMax - padding.w);
            var toWorld = area.localToWorldMatrix;
            var middle = toWorld.MultiplyPoint3x4(rect.center);
            if (camera && !IsInRange(camera, middle))
            {
                return;
            }
            Vector2 Corner(float x, float y) => Project(camera, toWorld.MultiplyPoint3x4(new Vector3(x, y)), middle);
            facts.Points(
                kind, node, Corner(rect.xMin, rect.yMin), Corner(rect.xMin, rect.yMax), Corner(rect.xMax, rect.yMax), Corner(rect.xMax, rect.yMin));
        }

        /// <summary>The screen rectangle around a 2D or 3D object, if a camera has it in front of it.</summary>
        internal static bool TryProjectObject(GameObject target, out Rect area)
        {
            area = default;
            var camera = FindCamera(target.layer);
            if (!TryGetBounds(target, deep: false, out var bounds) && !TryGetBounds(target, deep: true, out bounds))
            {
                bounds = new Bounds(target.transform.position, Vector3.zero);
            }
            if (!camera || !TryFindPointInRange(camera, bounds, out var inRange))
            {
                return false;
            }
            var (low, high) = (Vector2.positiveInfinity, Vector2.negativeInfinity);
            for (var corner = 0; corner < 8; corner++)
            {
                var point = Project(camera, CornerOf(bounds, corner), inRange);
                (low, high) = (Vector2.Min(low, point), Vector2.Max(high, point));
            }
            area = Rect.MinMaxRect(low.x, low.y, high.x, high.y);
            return true;
        }

        /// <summary>The middle of a floor may well lie behind the camera.</summary>
        private static bool TryFindPointInRange(Camera camera, Bounds bounds, out Vector3 point)
        {
            point = bounds.center;
            for (var corner = 0; !IsInRange(camera, point); corner++)
            {
                if (corner == 8)
                {
                    return false;
                }
                point = CornerOf(bounds, corner);
            }
            return true;
        }

        private static Vector3 CornerOf(Bounds bounds, int corner)
        {
            var side = new Vector3((corner & 1) == 0 ? -1 : 1, (corner & 2) == 0 ? -1 : 1, (corner & 4) == 0 ? -1 : 1);
            return bounds.center + Vector3.Scale(bounds.extents, side);
        }

        /// <summary>Of the cameras that draw the layer: one that takes input, or else the main one, or else any.</summary>
        private static Camera FindCamera(int layer)
        {
            bool Draws(Camera camera) => camera && camera.isActiveAndEnabled && (camera.cullingMask & (1 << layer)) != 0;
            foreach (var raycaster in RaycasterManager.GetRaycasters())
            {
                if (raycaster is PhysicsRaycaster && Draws(raycaster.eventCamera))
                {
                    return raycaster.eventCamera;
                }
            }
            if (Draws(Camera.main))
            {
                return Camera.main;
            }
            foreach (var camera in Camera.allCameras)
            {
                if (Draws(camera))
                {
                    return camera;
                }
            }
            return null;
        }

        private static bool TryGetBounds(GameObject target, bool deep, out Bounds bounds)
        {
            bounds = default;
            return (Extensions.Colliders?.Invoke(target, deep, out bounds) ?? false)
                || (Extensions.Colliders2D?.Invoke(target, deep, out bounds) ?? false)
                || TryEnclose(target, deep, Renderers, renderer => renderer.enabled ? renderer.bounds : (Bounds?)null, out bounds);
        }

        /// <summary>The box around those components of a type for which <c>read</c> gives one.</summary>
        internal static bool TryEnclose<T>(GameObject target, bool deep, List<T> parts, System.Func<T, Bounds?> read, out Bounds bounds)
        {
            if (deep)
            {
                target.GetComponentsInChildren(parts);
            }
            else
            {
                target.GetComponents(parts);
            }
            var found = false;
            bounds = default;
            foreach (var part in parts)
            {
                if (read(part) is Bounds box)
                {
                    bounds = found ? bounds : box;
                    bounds.Encapsulate(box);
                    found = true;
                }
            }
            return found;
        }

        private static bool IsInRange(Camera camera, Vector3 point)
        {
            var depth = camera.WorldToScreenPoint(point).z;
            return (depth > 0 || (camera.orthographic && depth >= camera.nearClipPlane)) && depth <= camera.farClipPlane;
        }

        /// <summary>A corner behind the camera would land on the wrong side, so it is drawn in towards the middle.</summary>
        private static Vector2 Project(Camera camera, Vector3 point, Vector3 middle)
        {
            if (!camera)
            {
                return point;
            }
            var projected = camera.WorldToScreenPoint(point);
            if (projected.z > 0 || camera.orthographic)
            {
                return projected;
            }
            var depth = camera.WorldToScreenPoint(middle).z;
            return camera.WorldToScreenPoint(Vector3.Lerp(middle, point, 0.95f * depth / (depth - projected.z)));
        }
    }
}
