"""The batched training program: a block of steps for a cohort of members, spread over the devices."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from reinflect.neural.architectures.network import Inputs
from reinflect.neural.inputs.shapes import Shape
from reinflect.neural.kernels import update
from reinflect.neural.training import blocks

# How accelerators multiply matrices in training: bfloat16 factors, summed in float32. "float32" turns that off.
ACCELERATOR_PRECISION = "BF16_BF16_F32"

_SEATED, _EVERYWHERE = PartitionSpec("member"), PartitionSpec()


def precision_on(device: Any) -> str:
    """NVIDIA cards have bfloat16 from compute capability 8 on."""
    old = device.platform == "gpu" and str(device.compute_capability).startswith(("5.", "6.", "7."))
    return "float32" if device.platform == "cpu" or old else ACCELERATOR_PRECISION


def everywhere() -> NamedSharding:
    """Where a member's state waits between blocks: on every device, since its next seat may be on any."""
    return NamedSharding(Mesh(np.array(jax.devices()), "member"), _EVERYWHERE)


def update_together(shape: Shape, precision: str) -> Any:
    """A function, ready to trace, from a list of states and their blocks [member, step, ...] to the new states."""
    mesh = everywhere().mesh

    def step(state: Inputs, packed: dict[str, Any]) -> tuple[Inputs, None]:
        with jax.default_matmul_precision(precision):
            updated = update(shape, state, blocks.unpack(packed))
        # A loop of fixed length needs no word from the host. So a padding step is taken, and thrown away.
        return jax.tree.map(partial(jnp.where, packed["live"]), updated, state), None

    @jax.shard_map(mesh=mesh, in_specs=_SEATED, out_specs=_SEATED, check_vma=False)
    @jax.vmap
    def train(state: Inputs, block: dict[str, Any]) -> Inputs:
        return jax.lax.scan(step, state, block)[0]

    def together(states: Sequence[Inputs], stacked: dict[str, Any]) -> list[Inputs]:
        trained = train(jax.tree.map(lambda *leaves: jnp.stack(leaves), *states), stacked)
        gathered = jax.lax.with_sharding_constraint(trained, everywhere())
        return [{name: values[seat] for name, values in gathered.items()} for seat in range(len(states))]

    return jax.jit(together, in_shardings=(everywhere(), NamedSharding(mesh, _SEATED)), out_shardings=everywhere())
