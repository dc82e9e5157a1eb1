"""Tries values of one of the constants in src/options/tuning.h, and prints time and quality."""

import shlex

import compare
import trainers


def main() -> None:
    parser = compare.make_parser("perf/sweep", __doc__)
    parser.add_argument("constant", help="such as most_noise_weight")
    parser.add_argument("values", nargs="+")
    parser.add_argument("--stepped", type=compare.positive, help="step so many workers in turn")
    parser.add_argument("--flags", type=shlex.split, default="", help="more training flags")
    arguments = parser.parse_args()
    flag = "-" + arguments.constant.replace("_", "-")
    chosen = [
        trainers.tuned(arguments.stepped, [*arguments.flags, flag, value])
        for value in arguments.values
    ]
    compare.run(chosen, arguments)


if __name__ == "__main__":
    main()
