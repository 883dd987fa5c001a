import signal
from dataclasses import replace

import pytest
import torch

from nin_viz.errors import InputError
from nin_viz.training.distillation import Distillation
from nin_viz.training.loop import Trainer
from nin_viz.training.muon import Muon
from tests.training.stand_ins import ALEXNET, NIN, new_student


def test_a_resumed_run_goes_on_as_if_it_had_never_stopped(recipe, photos, tmp_path):
    student = new_student(recipe)
    unbroken = Trainer(student, recipe, photos, tmp_path)
    unbroken.credit(["some photos"])
    unbroken.position.progress = 0.4
    for _ in range(2):
        unbroken.step()
    unbroken.save()
    revived = new_student(recipe)
    resumed = Trainer(revived, recipe, photos, tmp_path)
    # Equal losses need equal batches, and the second needs the optimizers' state too.
    assert [resumed.step(), resumed.step()] == [unbroken.step(), unbroken.step()]
    assert (resumed.position, resumed.data) == (unbroken.position, ("some photos",))
    torch.testing.assert_close(revived.state_dict(), student.state_dict(), atol=0, rtol=0)


def test_training_lowers_the_loss(photos, tmp_path):
    hasty = replace(NIN, muon_rate=0.05, adam_rate=0.01)
    trainer = Trainer(new_student(NIN), hasty, photos, tmp_path)
    losses = [trainer.step() for _ in range(30)]
    assert sum(losses[-6:]) < 0.9 * sum(losses[:6])


def test_another_recipes_checkpoint_is_refused(photos, tmp_path):
    Trainer(new_student(NIN), NIN, photos, tmp_path).save()
    with pytest.raises(InputError, match="not this recipe's"):
        Trainer(new_student(ALEXNET), ALEXNET, photos, tmp_path)


@pytest.mark.parametrize("content", [b"", b"some text", b"PK\x03\x04 cut short"])
def test_a_damaged_checkpoint_is_refused(photos, tmp_path, content):
    (tmp_path / "checkpoint.pt").write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        Trainer(new_student(NIN), NIN, photos, tmp_path)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_in_the_middle_of_a_step_loses_nothing(photos, tmp_path, number):
    def ended(folder, stop_at=None):
        torch.manual_seed(0)
        student = new_student(NIN)
        trainer = Trainer(student, NIN, photos, folder)

        def stop(*_):
            if trainer.position.steps == stop_at:
                signal.raise_signal(number)

        student.register_forward_hook(stop)
        trainer.run(epochs=2)
        return student.state_dict()

    with pytest.raises(KeyboardInterrupt):
        ended(tmp_path / "stopped", stop_at=2)
    assert torch.load(tmp_path / "stopped/checkpoint.pt")["position"]["steps"] == 3
    resumed, unbroken = ended(tmp_path / "stopped"), ended(tmp_path / "unbroken")
    torch.testing.assert_close(resumed, unbroken, atol=0, rtol=0)


def test_no_tensor_of_a_step_stays_behind_on_the_cpu(recipe, photos):
    # Like a GPU, the meta device refuses to mix its tensors with the CPU's.
    student = new_student(recipe)
    loss = Distillation(student, recipe).to("meta")
    loss(photos.next_batch(0, 4, 96, 0.5).to("meta"), 0.5).backward()
    Muon([part.filters for part in student.normalized_layers().values()], 0.01).step()
    assert {tensor.grad.device.type for tensor in loss.parameters()} == {"meta"}


@pytest.mark.parametrize(("progress", "early_share"), [(0.12, 1), (0.3, 5 / 14), (0.4, 0)])
def test_an_early_block_slows_down_and_freezes_before_the_rest(
    photos, tmp_path, progress, early_share
):
    def moves(recipe):
        torch.manual_seed(0)
        student = new_student(NIN)
        trainer = Trainer(student, recipe, photos, tmp_path)
        trainer.step()  # the heads start at zero, so this one reaches no hidden layer
        trainer.position.progress = progress
        tensors = [t for p in student.normalized_layers().values() for t in (p.filters, p.shift)]
        before = [tensor.clone() for tensor in tensors]
        trainer.step()
        return torch.stack([(a - b).norm().detach() for a, b in zip(tensors, before, strict=True)])

    shares = moves(replace(NIN, early_ends=(("pool1", 0.4),))) / moves(NIN)
    assert shares.tolist() == pytest.approx([early_share, early_share, 1, 1], abs=1e-3)


def test_a_checkpoint_resumes_under_a_recipe_that_ends_a_block_early(photos, tmp_path):
    unbroken = Trainer(new_student(NIN), NIN, photos, tmp_path)
    for _ in range(2):
        unbroken.step()
    unbroken.save()
    ending = replace(NIN, early_ends=(("pool1", 0.4),))
    resumed = Trainer(new_student(NIN), ending, photos, tmp_path)
    # The two schedules agree at the start of a run.
    assert [resumed.step(), resumed.step()] == [unbroken.step(), unbroken.step()]
