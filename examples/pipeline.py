"""A deploy pipeline's repair step: `python pipeline.py FOLDER STACK [--yes]`.

It exits 0 only if `pulumi up` would now do just what was written or accepted.
"""

import argparse
import sys

from pulumi import automation as auto

import assistant


def main() -> int | str:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("stack")
    parser.add_argument("--yes", action="store_true", help="write the repair")
    arguments = parser.parse_args()

    # An inline program works too: auto.select_stack(name, project_name, program).
    stack = auto.select_stack(arguments.stack, work_dir=arguments.folder)
    try:
        plan = assistant.plan_repair(stack)
        print(assistant.render(plan.as_report()))
        if not (plan.repairs and arguments.yes):
            return plan.as_report().exit_code()
        result = assistant.apply_repair(stack, plan, confirm=lambda plan: True)
    except assistant.AssistantError as error:
        return str(error)
    print(assistant.render(result.report))
    return result.report.exit_code()


if __name__ == "__main__":
    sys.exit(main())
