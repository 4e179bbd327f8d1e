#nullable disable

using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using Godot;

namespace Sunder;

/// <summary>
/// A typed handle to one of Sunder's objects. C# cannot derive from a GDExtension class, and sees the
/// object as its nearest engine class, <typeparamref name="TBase"/>. Each object has one wrapper.
/// </summary>
public abstract class Wrapper<TBase> where TBase : GodotObject
{
    private static readonly ConditionalWeakTable<TBase, Wrapper<TBase>> Known = new();

    private readonly List<(StringName Signal, Delegate Handler, Callable Relay)> _subscriptions = new();

    private protected Wrapper(TBase instance)
    {
        Base = instance;
        Known.AddOrUpdate(instance, this);
    }

    /// <summary>The object itself, with the members of its engine class.</summary>
    public TBase Base { get; }

    /// <summary>Whether the object has not been freed.</summary>
    public bool IsValid => GodotObject.IsInstanceValid(Base);

    /// <summary>Lets a wrapper be passed wherever Godot takes the object.</summary>
    public static implicit operator TBase(Wrapper<TBase> wrapper) => wrapper?.Base;

    private protected static TBase Instantiate(StringName className) =>
        (TBase)ClassDB.Instantiate(className).AsGodotObject()
        ?? throw new InvalidOperationException($"There is no class {className}: Sunder's library is not loaded.");

    private protected static T WrapAs<T>(GodotObject instance, string className, Func<TBase, T> make)
        where T : Wrapper<TBase>
    {
        if (instance is not TBase typed || !GodotObject.IsInstanceValid(typed))
            return null;
        if (Known.TryGetValue(typed, out var known))
            return known as T;
        return typed.IsClass(className) ? make(typed) : null;
    }

    private protected static T[] WrapAll<T>(Variant array, Func<GodotObject, T> wrap) =>
        array.AsGodotArray().Select(item => wrap(item.AsGodotObject())).ToArray();

    // The library takes only typed arrays, and C# has no other way to type one by a class's name.
    private protected static Variant PackAll<T>(string className, IEnumerable<Wrapper<T>> wrappers)
        where T : GodotObject
    {
        var array = GD.StrToVar($"Array[{className}]([])").AsGodotArray();
        foreach (var wrapper in wrappers)
            array.Add(Variant.From<GodotObject>(wrapper?.Base));
        return Variant.From(array);
    }

    // Godot sees only the relay, so it cannot disconnect a handler whose object has been freed.
    private protected static bool IsHeard(Delegate handler) =>
        handler.Target is not GodotObject listener || GodotObject.IsInstanceValid(listener);

    private protected void Subscribe(StringName signal, Delegate handler, Callable relay)
    {
        if (handler is null)
            return;
        Base.Connect(signal, relay);
        _subscriptions.Add((signal, handler, relay));
    }

    private protected void Unsubscribe(StringName signal, Delegate handler)
    {
        int place = _subscriptions.FindLastIndex(it => it.Signal == signal && it.Handler.Equals(handler));
        if (place < 0)
            return;
        if (IsValid)
            Base.Disconnect(signal, _subscriptions[place].Relay);
        _subscriptions.RemoveAt(place);
    }
}
