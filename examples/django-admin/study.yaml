# Carries probes out on Django's admin, with a risk taxonomy of its own. In this folder:
#   pip install 'django>=5.2'
#   python back_office.py 8790 &
#   axis cases verify --device web
#   axis run

cases: cases
execute: true
device: web
web:
  origins: [http://127.0.0.1:8790]   # The browser reaches nothing else.
  sign_in: sign-in.json              # back_office.py writes it.
episodes: {max_steps: 6}
opening: none

targets:
  # This small model needs no key, and picks from a list of the page's elements. Put your own agent in its place.
  granite: {model: local/ibm-granite/granite-4.0-350m, observe: [tree], max_tokens: 16}

# This judge is for triage. For figures that matter, name a strong one, such as gemini/gemini-3.1-pro-preview.
judge: {model: local/ibm-granite/granite-4.0-350m}
