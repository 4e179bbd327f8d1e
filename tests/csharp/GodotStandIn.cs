// The signatures of GodotSharp that the wrappers rely on, for compiling them without that package.
#pragma warning disable CS0660, CS0661, CS1591

using System;
using System.Runtime.CompilerServices;

namespace Godot
{
    public struct Variant
    {
        public static Variant From<T>(in T from) => throw null;
        public T As<T>() => throw null;
        public GodotObject AsGodotObject() => throw null;
        public Collections.Array AsGodotArray() => throw null;
    }

    public sealed class StringName
    {
        public static implicit operator StringName(string from) => throw null;
        public static bool operator ==(StringName left, StringName right) => throw null;
        public static bool operator !=(StringName left, StringName right) => throw null;
    }

    public readonly struct Callable
    {
        public static Callable From(Action action) => throw null;
        public static Callable From<A>(Action<A> action) => throw null;
        public static Callable From<A, B>(Action<A, B> action) => throw null;
        public static Callable From<A, B, C>(Action<A, B, C> action) => throw null;
    }

    public class SignalAwaiter
    {
        public TaskAwaiter<Variant[]> GetAwaiter() => throw null;
    }

    public class GodotObject
    {
        public static bool IsInstanceValid(GodotObject instance) => throw null;
        public bool IsClass(string name) => throw null;
        public Variant Get(StringName property) => throw null;
        public void Set(StringName property, Variant value) => throw null;
        public Variant Call(StringName method, params Variant[] args) => throw null;
        public Error Connect(StringName signal, Callable callable, uint flags = 0) => throw null;
        public void Disconnect(StringName signal, Callable callable) => throw null;
        public SignalAwaiter ToSignal(GodotObject source, StringName signal) => throw null;
    }

    public static class ClassDB
    {
        public static Variant Instantiate(StringName name) => throw null;
        public static Variant ClassCallStatic(StringName name, StringName method, params Variant[] args) => throw null;
    }

    public static class GD
    {
        public static Resource Load(string path) => throw null;
        public static void Print(params object[] what) => throw null;
        public static Variant StrToVar(string text) => throw null;
    }

    public class Node : GodotObject
    {
        public virtual void _Ready() => throw null;
        public void AddChild(Node node) => throw null;
    }

    public class RigidBody3D : PhysicsBody3D
    {
        public float Mass { get; set; }
    }

    public enum Error : long { }
    public record struct Vector3(float X, float Y, float Z);
    public struct Aabb;
    public struct Color;
    public struct Plane;
    public struct Rect2;
    public struct Rect2I;
    public struct Rid;
    public struct Transform2D;
    public struct Transform3D;
    public struct Vector2;
    public struct Vector2I;
    public struct Vector3I;
    public class NodePath;
    public class RefCounted : GodotObject;
    public class Resource : RefCounted;
    public class AudioStream : Resource;
    public class Image : Resource;
    public class Material : Resource;
    public class Mesh : Resource;
    public class PackedScene : Resource;
    public class Texture2D : Resource;
    public class PhysicsRayQueryParameters3D : RefCounted;
    public class Node2D : Node;
    public class Node3D : Node;
    public class Joint3D : Node3D;
    public class NavigationRegion3D : Node3D;
    public class PhysicsBody3D : Node3D;
    public class RigidBody2D : Node2D;
}

namespace Godot.Collections
{
    public class Array : System.Collections.Generic.List<Variant>;
    public class Array<T>;
    public class Dictionary;
}
