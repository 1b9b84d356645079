using System;
using UnityEngine;

namespace StateBridge.Runtime
{
    /// <summary>Collects the answers to one batch of ops in buffers that are used again.</summary>
    internal sealed unsafe class FactWriter
    {
        private SbFact[] facts = new SbFact[256];
        private char[] text = new char[4096];
        private int factCount;
        private int textLength;

        /// <summary>The op that is being answered.</summary>
        internal uint Op { get; set; }

        /// <summary>The reference is good until the next fact is added.</summary>
        internal ref SbFact Add(SbFactKind kind, Node node = null, string content = null)
        {
            if (factCount == facts.Length)
            {
                Array.Resize(ref facts, 2 * factCount);
            }
            content ??= "";
            if (textLength + content.Length > text.Length)
            {
                Array.Resize(ref text, 2 * (textLength + content.Length));
            }
            content.CopyTo(0, text, textLength, content.Length);
            ref var fact = ref facts[factCount++];
            fact = new SbFact { kind = (uint)kind, op = Op, text_start = (uint)textLength, text_length = (uint)content.Length };
            fact.nodes[0] = Node.IdOf(node);
            textLength += content.Length;
            return ref fact;
        }

        internal void YesIf(bool condition)
        {
            if (condition)
            {
                Add(SbFactKind.Yes);
            }
        }

        internal void Number(int number) => Add(SbFactKind.Number).numbers[0] = number;

        internal void Text(string content) => Add(SbFactKind.Text, null, content);

        /// <summary>Does nothing if there is no reason.</summary>
        internal void Refused(string reason)
        {
            if (reason != null)
            {
                Add(SbFactKind.Refused, null, reason);
            }
        }

        internal void Barrier(SbBarrier barrier, Node by) => Add(SbFactKind.Barrier, by).numbers[0] = (int)barrier;

        internal void Fade(Node by, float alpha) => Add(SbFactKind.Fade, by).values[0] = alpha;

        /// <summary>Writes up to four points into the fact's values.</summary>
        internal void Points(SbFactKind kind, Node node, Vector2 a, Vector2 b = default, Vector2 c = default, Vector2 d = default)
        {
            fixed (float* values = Add(kind, node).values)
            {
                var points = (Vector2*)values;
                points[0] = a;
                points[1] = b;
                points[2] = c;
                points[3] = d;
            }
        }

        internal void Rectangle(SbFactKind kind, Node node, Rect area)
        {
            Points(kind, node, area.min, new Vector2(area.xMin, area.yMax), area.max, new Vector2(area.xMax, area.yMin));
        }

        /// <summary>Gives the library the facts so far, and takes its next batch.</summary>
        internal SbStatus Send(SbBatch* batch)
        {
            var (count, length) = ((uint)factCount, (uint)textLength);
            factCount = textLength = 0;
            fixed (SbFact* records = facts)
            fixed (char* characters = text)
            {
                return Native.statebridge_exchange(records, count, (ushort*)characters, length, batch);
            }
        }
    }
}
