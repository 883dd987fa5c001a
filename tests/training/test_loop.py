from dataclasses import replace

import pytest
import torch

from nin_viz.errors import InputError
from nin_viz.training.loop import Trainer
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
