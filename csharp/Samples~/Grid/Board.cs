using System.Linq;
using UnityEngine;

namespace StateBridge.Samples.Grid
{
    public enum Direction
    {
        North,
        South,
        East,
        West,
    }

    public enum Status
    {
        Playing,
        Cleared,
    }

    /// <summary>The rules: fetch the key, then walk onto the door. Cell 0,0 is north-west; x runs east and y south.</summary>
    internal sealed class Board
    {
        public const int Size = 3;

        public Board(int seed)
        {
            var dice = new System.Random(seed);
            var cells = Enumerable.Range(0, Size * Size)
                .OrderBy(_ => dice.Next())
                .Select(index => new Vector2Int(index % Size, index / Size))
                .ToArray();
            (Player, Key, Door) = (cells[0], cells[1], cells[2]);
        }

        public Vector2Int Player { get; private set; }
        public Vector2Int Key { get; }
        public Vector2Int Door { get; }
        public bool HasKey { get; private set; }
        public Status Status { get; private set; }

        /// <summary>Takes one step, and says what came of it.</summary>
        public string Move(Direction direction)
        {
            if (Status == Status.Cleared)
            {
                return "The game is over";
            }
            var next = Player + direction switch
            {
                Direction.North => new Vector2Int(0, -1),
                Direction.South => new Vector2Int(0, 1),
                Direction.East => new Vector2Int(1, 0),
                _ => new Vector2Int(-1, 0),
            };
            if (next.x is < 0 or >= Size || next.y is < 0 or >= Size)
            {
                return "A wall is in the way";
            }

            Player = next;
            if (Player == Key && !HasKey)
            {
                HasKey = true;
                return "You took the key";
            }
            if (Player == Door && HasKey)
            {
                Status = Status.Cleared;
                return "You opened the door";
            }
            return Player == Door ? "The door is locked" : "You moved";
        }
    }
}
