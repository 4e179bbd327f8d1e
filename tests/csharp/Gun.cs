using Godot;
using Sunder;

partial class Gun : Node3D
{
    public override async void _Ready()
    {
        var wall = new DestructibleVoxel
        {
            Model = DestructibleModel.Wrap(GD.Load("res://wall.vox")),
            Support = DestructibleVoxel.SupportEnum.Bottom,
        };
        wall.Destroyed += () => GD.Print("The wall is down");
        AddChild(wall);

        var caller = new DestructionCaller { Radius = 0.5f };
        AddChild(caller);
        DestructionResult result = caller.ExplodeAt(new Vector3(0, 0.5f, 0));
        await result.WhenCompleted();
        foreach (DestructibleVoxel piece in result.Fragments)
            GD.Print(piece.GetVoxelCount(), " voxels, ", piece.Base.Mass, " kg");
    }
}
