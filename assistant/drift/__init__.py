"""The drift job: finds what was edited or deleted in the cloud, and announces what is new.

Start at `check.py`. A run goes through the modules in this order:

1. `reading.py` reads every resource, through `observing.py`, until the answers can be trusted.
2. `findings.py` judges each difference. `noise.py` has the rules for what is not drift, and
   `doubts.py` those for what is `unexplained`. In a Kubernetes object, `field_managers.py` has
   set the noise aside already.
3. `ignores.py` applies the user's ignore rules, and `guards.py` gives the severity.
4. `actions.py` adds the commands and the code that revert, adopt or ignore a finding.
5. `status.py` compares with the record of earlier runs, and `notifier.py` sends what is new.
"""
