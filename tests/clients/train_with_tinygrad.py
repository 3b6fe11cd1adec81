"""A network with one hidden layer learns XOR. The repeated step becomes a CUDA graph."""

from tinygrad import Context, Device, Tensor, TinyJit, nn  # type: ignore[import-not-found]

INPUTS = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]
TARGETS = [[0.0], [1.0], [1.0], [0.0]]


def main() -> None:
    assert Device.DEFAULT == "CUDA"
    Tensor.manual_seed(1)
    hidden, last = nn.Linear(2, 16), nn.Linear(16, 1)
    optimizer = nn.optim.SGD(nn.state.get_parameters([hidden, last]), lr=0.2)
    inputs, targets = Tensor(INPUTS).realize(), Tensor(TARGETS).realize()

    def step() -> Tensor:
        optimizer.zero_grad()
        loss = (last(hidden(inputs).tanh()) - targets).square().mean().backward()
        return loss.realize(*optimizer.schedule_step())

    repeat = TinyJit(step)
    with Context(TRAINING=1):
        losses = [repeat().item() for _ in range(400)]
    print(f"The loss fell from {losses[0]:.3f} to {losses[-1]:.1e}")
    assert losses[0] > 0.1 and losses[-1] < 1e-3


if __name__ == "__main__":
    main()
