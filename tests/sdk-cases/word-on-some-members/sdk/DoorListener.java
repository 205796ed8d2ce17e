public interface DoorListener {
  void onOpenSignal();
  void onCloseSignal();
  void onLockSignal();
  void onUnlockSignal();
  void onKnockSignal();
  void onKnock();
  void onAlarm();
  void onReset();
  void onTamper();
  void onJam();
}
