"""What the provers, the search and the printers do on each example, kept in the JSON files here.

Other tests show that these results are right. These notice when one is lost, or costs another number of steps,
since either can change a verdict. After a deliberate change, run ``python -m tests.recorded`` and read the diff.
"""
