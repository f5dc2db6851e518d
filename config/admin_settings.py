"""The admin's look, and the limit on attempts to log in to it."""

from datetime import timedelta

from django.templatetags.static import static

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
LOGIN_REDIRECT_URL = "admin:index"
CSRF_FAILURE_VIEW = "operations.admin.accounts.logins.csrf_failure"

AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# Behind a proxy everyone has one address, and one person's typos must not lock out the rest.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_TEMPLATE = "admin/locked_out.html"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_ENABLE_RETRY_AFTER_HEADER = True
# `next` can be the address of a search, and so hold somebody's name or words.
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "next"]
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_VERBOSE = False

UNFOLD = {
    "SITE_TITLE": "Memotide",
    "SITE_HEADER": "Memotide",
    "SITE_SYMBOL": "waves",
    "SITE_URL": None,
    "SITE_FAVICONS": [
        {"rel": "icon", "type": "image/svg+xml", "href": lambda _: static("memotide/icon.svg")}
    ],
    "STYLES": [
        lambda _: static("memotide/layout.css"),
        lambda _: static("memotide/parts.css"),
        lambda _: static("memotide/forms.css"),
        lambda _: static("memotide/charts.css"),
    ],
    "SCRIPTS": [lambda _: static("memotide/admin.js")],
    "BORDER_RADIUS": "8px",
    "DASHBOARD_CALLBACK": "operations.admin.dashboard.dashboard",
    "SIDEBAR": {"navigation": "operations.admin.navigation.sidebar"},
    "COLORS": {
        "primary": {
            "50": "oklch(98% .014 200)",
            "100": "oklch(95% .035 200)",
            "200": "oklch(90% .06 200)",
            "300": "oklch(84% .09 200)",
            "400": "oklch(76% .11 202)",
            "500": "oklch(69% .11 205)",
            "600": "oklch(53% .095 210)",
            "700": "oklch(47% .085 213)",
            "800": "oklch(41% .07 216)",
            "900": "oklch(36% .06 219)",
            "950": "oklch(28% .05 222)",
        }
    },
}
