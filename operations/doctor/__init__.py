"""`memotide doctor`: tries each thing that Memotide depends on, and says how to mend what fails.

`services.py` tries the database, the broker and the models, and `llm_steps.py` the LLM.
"""
