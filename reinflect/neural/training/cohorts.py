"""The batched training program: a block of steps for a cohort of members, spread over the devices."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from reinflect.neural.architectures.config import Config
from reinflect.neural.architectures.network import Inputs
from reinflect.neural.kernels import update

# How accelerators multiply matrices in training: bfloat16 factors, summed in float32. "float32" turns that off.
ACCELERATOR_PRECISION = "BF16_BF16_F32"

_BY_MEMBER, _EVERYWHERE = PartitionSpec("member"), PartitionSpec()


def precision_on(device: Any) -> str:
    """NVIDIA cards have bfloat16 from compute capability 8 on."""
    old = device.platform == "gpu" and str(device.compute_capability).startswith(("5.", "6.", "7."))
    return "float32" if device.platform == "cpu" or old else ACCELERATOR_PRECISION


def everywhere() -> NamedSharding:
    """Where a member's state waits between blocks: on every device, since its next block may run on any."""
    return NamedSharding(Mesh(np.array(jax.local_devices()), "member"), _EVERYWHERE)


def update_together(config: Config, precision: str) -> Any:
    """A function, ready to trace, from a list of states and their blocks [member, step, ...] to the new states."""
    mesh = everywhere().mesh

    def step(state: Inputs, batch: Inputs) -> tuple[Inputs, None]:
        with jax.default_matmul_precision(precision):
            updated = update(config, state, batch)
        # A loop of fixed length needs no word from the host. So a padding step is taken, and thrown away.
        return jax.tree.map(partial(jnp.where, batch["real"]), updated, state), None

    @jax.shard_map(mesh=mesh, in_specs=_BY_MEMBER, out_specs=_BY_MEMBER, check_vma=False)
    @jax.vmap
    def train(state: Inputs, block: Inputs) -> Inputs:
        return jax.lax.scan(step, state, block)[0]

    def together(states: Sequence[Inputs], blocks: Inputs) -> list[Inputs]:
        trained = train(jax.tree.map(lambda *leaves: jnp.stack(leaves), *states), blocks)
        gathered = jax.lax.with_sharding_constraint(trained, everywhere())
        return [{name: values[member] for name, values in gathered.items()} for member in range(len(states))]

    return jax.jit(together, in_shardings=(everywhere(), NamedSharding(mesh, _BY_MEMBER)), out_shardings=everywhere())
