"""Staff, groups and the log. Whoever edits these can grant themselves anything: superusers only."""

from django.contrib import admin
from django.contrib.auth.models import Group, User
from django_dramatiq.models import Task
from rest_framework_api_key.models import APIKey

from operations.admin.accounts.log import LogAdmin, LogEntry
from operations.admin.accounts.permissions import PERMISSIONS
from operations.admin.accounts.staff import GroupAdmin, StaffAdmin

__all__ = ["PERMISSIONS"]

admin.site.unregister([User, Group, Task, APIKey])
admin.site.register(User, StaffAdmin)
admin.site.register(Group, GroupAdmin)
admin.site.register(LogEntry, LogAdmin)
